// Branches, which also count how they go; returns; throw.
import { CONDITIONS } from "../../runtime/emit/arithmetic.ts";
import { registerStorage } from "../../runtime/emit/storage.ts";
import { Global, Pending } from "../../runtime/layout.ts";
import { br, type Code, type Local, rarely, ValueType, when, whileLoop } from "../../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../../wasm/instructions.ts";
import { Cell, SwitchCase } from "../cells.ts";
import type { Handler, Machine } from "../machine.ts";

const increment = (base: Code, offset: number): Code => i32.store(base, plus(i32.load(base, offset), 1), offset);

/** Jumps to the cell at `base + targetOffset`, and counts that at `base + countOffset`. */
function take(m: Machine, base: Local, targetOffset: number, countOffset: number): Code {
  const [count, target] = [m.temp(), m.temp()];
  const isDue = i32.eqz(i32.and(count, wordAt(Global.LoopMask)));
  return [
    i32.store(base, count.tee(plus(i32.load(base, countOffset), 1)), countOffset),
    when(
      i32.le_u(target.tee(i32.load(base, targetOffset)), m.cell),
      rarely(isDue, [m.cell.set(target), br(m.loopEdge)]),
    ),
    m.jump(target),
  ];
}

const fallThrough = (m: Machine): Code => [increment(m.cell, Cell.NotTaken), m.next()];

function branch(m: Machine, condition: Code): Code {
  return [when(condition, take(m, m.cell, Cell.X, Cell.Taken)), fallThrough(m)];
}

const caseAt = (m: Machine, index: Code): Code => i32.add(m.word(Cell.X), i32.mul(index, i32.const(SwitchCase.Bytes)));

function packedSwitch(m: Machine): Code {
  const [index, entry] = [m.temp(), m.temp()];
  const isCase = i32.lt_u(index.tee(i32.sub(m.get(Cell.A), m.word(Cell.FirstKey))), m.word(Cell.CaseCount));
  return [
    when(isCase, [entry.set(caseAt(m, index)), take(m, entry, SwitchCase.Target, SwitchCase.Taken)]),
    fallThrough(m),
  ];
}

function sparseSwitch(m: Machine): Code {
  const [key, low, high, middle, entry] = [m.temp(), m.temp(), m.temp(), m.temp(), m.temp()];
  const probed = i32.load(entry, SwitchCase.Key);
  return [
    key.set(m.get(Cell.A)),
    low.set(i32.const(0)),
    high.set(m.word(Cell.CaseCount)),
    whileLoop(i32.lt_u(low, high), [
      entry.set(caseAt(m, middle.tee(i32.shr_u(i32.add(low, high), i32.const(1))))),
      when(i32.eq(key, probed), take(m, entry, SwitchCase.Target, SwitchCase.Taken)),
      when(i32.lt_s(key, probed), high.set(middle), low.set(plus(middle, 1))),
    ]),
    fallThrough(m),
  ];
}

function returning(type?: ValueType): Handler {
  return (m) => [
    type === undefined ? [] : registerStorage(type).store(i32.const(0), m.get(Cell.A, type), Global.Result),
    m.popFrame(),
    br(m.returned),
  ];
}

export function controlHandlers(): Record<string, Handler> {
  const returnWord = returning(ValueType.I32);
  const handlers: Record<string, Handler> = {
    goto: (m) => take(m, m.cell, Cell.X, Cell.Taken),
    "packed-switch": packedSwitch,
    "sparse-switch": sparseSwitch,
    "return-void": returning(),
    return: returnWord,
    "return-object": returnWord,
    "return-wide": returning(ValueType.I64),
    throw: (m) =>
      m.withObject(m.get(Cell.A), (exception) => [
        setWordAt(Global.Exception, exception),
        setWordAt(Global.Pending, i32.const(Pending.Exception)),
        m.saveCell(),
        m.serve(m.services.findHandler, m.stop),
      ]),
  };
  for (const [name, test] of Object.entries(CONDITIONS)) {
    handlers[`if-${name}`] = (m) => branch(m, test(m.get(Cell.A), m.get(Cell.B)));
    handlers[`if-${name}z`] = (m) => branch(m, test(m.get(Cell.A), i32.const(0)));
  }
  return handlers;
}
