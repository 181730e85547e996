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
export function lineAt(code: CodeItem, pc: number): number {
  let line = -1;
  for (const position of positionsOf(code)) {
    if (position.pc > pc) break;
    line = position.line;
    // Of several positions at one pc, ART reports the first.
    if (position.pc === pc) break;
  }
  return line;
}

/** Without `this`; undefined for each name that the compiler left out. */
export function parameterNames(code: CodeItem): (string | undefined)[] {
  if (code.debugInfoOffset === 0) return [];
  const cursor = new Cursor(code.dex, code.debugInfoOffset);
  cursor.uleb();
  return Array.from({ length: cursor.bounded(cursor.uleb(), 1) }, () => {
    const indexPlusOne = cursor.uleb();
    return indexPlusOne === 0 ? undefined : code.dex.string(indexPlusOne - 1);
  });
}
