// Moves, constants and arithmetic.
import { OPCODES } from "../../formats/dex/opcodes.ts";
import { ARITHMETIC, type ArithmeticOperation } from "../../runtime/emit/arithmetic.ts";
import { STORAGE } from "../../runtime/emit/storage.ts";
import { Fault } from "../../runtime/faults.ts";
import { Global } from "../../runtime/layout.ts";
import { type Code, rarely, ValueType } from "../../wasm/code.ts";
import { i32, i64, setWordAt, wordAt } from "../../wasm/instructions.ts";
import { Cell } from "../cells.ts";
import type { Handler, Machine } from "../machine.ts";

function arithmetic(operation: ArithmeticOperation, isLiteral: boolean): Handler {
  return (m: Machine): Code => {
    const { reads, writes, throws } = OPCODES[operation];
    const [left, right] = [reads[0], reads[1] ?? "int"].map((type) => m.temp(STORAGE[type].type));
    const second = isLiteral ? m.word(Cell.X) : m.get(Cell.C, right.type);
    const isZero = right.type === ValueType.I64 ? i64.eqz(right) : i32.eqz(right);
    return [
      left.set(m.get(Cell.B, left.type)),
      isLiteral || reads.length === 2 ? right.set(second) : [],
      throws ? rarely(isZero, m.fault(Fault.DivideByZero)) : [],
      m.give(ARITHMETIC[operation](left, right, m.helpers), STORAGE[writes!].type),
    ];
  };
}

export function valueHandlers(): Record<string, Handler> {
  const move: Handler = (m) => m.give(m.get(Cell.B));
  const moveResult: Handler = (m) => m.give(wordAt(Global.Result));
  const handlers: Record<string, Handler> = {
    nop: (m) => m.next(),
    move,
    "move-object": move,
    "move-wide": (m) => m.give(m.get(Cell.B, ValueType.I64), ValueType.I64),
    "move-result": moveResult,
    "move-result-object": moveResult,
    "move-result-wide": (m) => m.give(i64.load(i32.const(0), Global.Result), ValueType.I64),
    "move-exception": (m) => m.give([wordAt(Global.Exception), setWordAt(Global.Exception, i32.const(0))]),
    const: (m) => m.give(m.word(Cell.X)),
    "const-wide": (m) => m.give(i64.load(m.cell, Cell.X), ValueType.I64),
  };
  for (const operation of Object.keys(ARITHMETIC) as ArithmeticOperation[]) {
    if (operation !== "rsub-int") handlers[operation] = arithmetic(operation, false);
    if (`${operation}/lit8` in OPCODES) handlers[`${operation}/literal`] = arithmetic(operation, true);
  }
  return handlers;
}
