import { slotsOf } from "../classfile/descriptors.ts";
import type { CodeItem } from "./code-item.ts";
import { Cursor } from "./cursor.ts";

export interface Position {
  readonly pc: number;
  readonly line: number;
}

const enum DebugOp {
  End,
  AdvancePc,
  AdvanceLine,
  StartLocal,
  StartLocalExtended,
  EndLocal,
  RestartLocal,
  PrologueEnd,
  EpilogueBegin,
  SetFile,
  FirstSpecial,
}

// A special opcode advances both the pc and the line, and records a position.
const LINE_BASE = -4;
const LINE_RANGE = 15;

/** How many numbers follow each of the opcodes that say nothing about lines. */
const IGNORED_OPERANDS: Partial<Record<number, number>> = {
  [DebugOp.StartLocal]: 3,
  [DebugOp.StartLocalExtended]: 4,
  [DebugOp.EndLocal]: 1,
  [DebugOp.RestartLocal]: 1,
  [DebugOp.SetFile]: 1,
};

/** Sorted by pc; empty if the compiler left lines out. */
export function positionsOf(code: CodeItem): Position[] {
  const positions: Position[] = [];
  if (code.debugInfoOffset === 0) return positions;
  const cursor = new Cursor(code.dex, code.debugInfoOffset);
  let line = cursor.uleb();
  let pc = 0;
  for (let names = cursor.uleb(); names > 0; names--) cursor.uleb();
  for (let op = cursor.u8(); op !== DebugOp.End; op = cursor.u8()) {
    if (op >= DebugOp.FirstSpecial) {
      const step = op - DebugOp.FirstSpecial;
      pc += Math.floor(step / LINE_RANGE);
      line += LINE_BASE + (step % LINE_RANGE);
      positions.push({ pc, line });
    } else if (op === DebugOp.AdvancePc) pc += cursor.uleb();
    else if (op === DebugOp.AdvanceLine) line += cursor.sleb();
    else for (let left = IGNORED_OPERANDS[op] ?? 0; left > 0; left--) cursor.uleb();
  }
  return positions;
}

/** The source line of the instruction at `pc`, or -1 as in a StackTraceElement. */
export function lineAt(code: CodeItem, pc: number, positions: readonly Position[] = positionsOf(code)): number {
  let line = -1;
  for (const position of positions) {
    if (position.pc > pc) break;
    line = position.line;
    // Of several positions at one pc, ART reports the first.
    if (position.pc === pc) break;
  }
  return line;
}

/** One stretch of code in which a register holds a variable of the source. */
export interface Variable {
  readonly name: string;
  readonly type: string;
  /** With its type arguments, if it has any. */
  readonly signature: string | undefined;
  readonly register: number;
  readonly startPc: number;
  /** Exclusive. */
  endPc: number;
}

/** Named parameters included; `this` only if the compiler declared it. Nothing has checked them against the code. */
export function variablesOf(code: CodeItem, parameterTypes: readonly string[]): Variable[] {
  const variables: Variable[] = [];
  if (code.debugInfoOffset === 0) return variables;
  const { dex, registers, unitCount } = code;
  const cursor = new Cursor(dex, code.debugInfoOffset);
  const latest = new Map<number, Variable>();
  let pc = 0;
  const optional = (read: (index: number) => string): string | undefined => {
    const indexPlusOne = cursor.uleb();
    return indexPlusOne === 0 ? undefined : read(indexPlusOne - 1);
  };
  const text = (): string | undefined => optional((index) => dex.string(index));
  function end(register: number): void {
    const variable = latest.get(register);
    if (variable) variable.endPc = Math.min(variable.endPc, pc);
  }
  function start(register: number, name?: string, type?: string, signature?: string): void {
    end(register);
    if (name === undefined || type === undefined || register < 0 || register + slotsOf(type) > registers) return;
    latest.set(
      register,
      variables[variables.push({ name, type, signature, register, startPc: pc, endPc: unitCount }) - 1],
    );
  }

  cursor.uleb();
  let home = registers - parameterTypes.reduce((words, type) => words + slotsOf(type), 0);
  for (let i = 0, names = cursor.uleb(); i < names; home += slotsOf(parameterTypes[i++] ?? "I")) {
    start(home, text(), parameterTypes[i]);
  }
  for (let op = cursor.u8(); op !== DebugOp.End; op = cursor.u8()) {
    if (op >= DebugOp.FirstSpecial) pc += Math.floor((op - DebugOp.FirstSpecial) / LINE_RANGE);
    else if (op === DebugOp.AdvancePc) pc += cursor.uleb();
    else if (op === DebugOp.EndLocal) end(cursor.uleb());
    else if (op === DebugOp.StartLocal || op === DebugOp.StartLocalExtended) {
      const [register, name, type] = [cursor.uleb(), text(), optional((index) => dex.type(index))];
      start(register, name, type, op === DebugOp.StartLocal ? undefined : text());
    } else if (op === DebugOp.RestartLocal) {
      const register = cursor.uleb();
      const { name, type, signature } = latest.get(register) ?? {};
      start(register, name, type, signature);
    } else if (op === DebugOp.AdvanceLine || op === DebugOp.SetFile) cursor.uleb();
  }
  return variables.filter(({ startPc, endPc }) => startPc < endPc);
}
