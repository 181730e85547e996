import { Cursor, u16At, u32At } from "./cursor.ts";
import type { DexFile } from "./dex-file.ts";

export interface Catch {
  /** -1 catches everything. */
  readonly typeIndex: number;
  readonly pc: number;
}

export interface TryRange {
  readonly startPc: number;
  /** Exclusive. */
  readonly endPc: number;
  /** In the order in which they are tried. Ranges with the same list share one array. */
  readonly catches: readonly Catch[];
}

const HEADER_BYTES = 16;
const TRY_BYTES = 8;

/** One method's body, still encoded. A pc counts 16-bit code units. */
export class CodeItem {
  readonly registers: number;
  /** The arguments arrive in the last `ins` registers. */
  readonly ins: number;
  readonly outs: number;
  readonly tryCount: number;
  /** 0 if there is none. */
  readonly debugInfoOffset: number;
  readonly unitCount: number;
  /** Where the instruction at pc 0 is in the file. */
  readonly unitsOffset: number;

  constructor(
    readonly dex: DexFile,
    readonly offset: number,
  ) {
    const { bytes } = dex;
    const cursor = new Cursor(dex, offset);
    cursor.take(HEADER_BYTES);
    this.registers = u16At(bytes, offset);
    this.ins = u16At(bytes, offset + 2);
    this.outs = u16At(bytes, offset + 4);
    this.tryCount = u16At(bytes, offset + 6);
    this.debugInfoOffset = u32At(bytes, offset + 8);
    this.unitCount = u32At(bytes, offset + 12);
    this.unitsOffset = cursor.take(2 * this.unitCount);
    if (this.ins > this.registers) cursor.fail(`a method has ${this.ins} arguments in ${this.registers} registers`);
  }

  /** Sorted by pc, and disjoint. */
  tries(): TryRange[] {
    if (this.tryCount === 0) return [];
    const paddedUnits = this.unitCount + (this.unitCount & 1);
    const cursor = new Cursor(this.dex, this.unitsOffset + 2 * paddedUnits);
    const catchLists = readCatchLists(new Cursor(this.dex, cursor.offset + TRY_BYTES * this.tryCount));
    const tries: TryRange[] = [];
    for (let i = 0, previousEnd = 0; i < this.tryCount; i++) {
      const startPc = cursor.u32();
      const endPc = startPc + cursor.u16();
      if (startPc < previousEnd || endPc > this.unitCount) cursor.fail("a try range is out of place");
      const catches = catchLists.get(cursor.u16()) ?? cursor.fail("a try range has no handlers");
      tries.push({ startPc, endPc, catches });
      previousEnd = endPc;
    }
    return tries;
  }
}

/** Keyed by each list's distance from the start, which is how try ranges name them. */
function readCatchLists(cursor: Cursor): Map<number, Catch[]> {
  const start = cursor.offset;
  const lists = new Map<number, Catch[]>();
  for (let left = cursor.uleb(); left > 0; left--) {
    const catches: Catch[] = [];
    lists.set(cursor.offset - start, catches);
    const size = cursor.sleb();
    for (let typed = Math.abs(size); typed > 0; typed--) catches.push({ typeIndex: cursor.uleb(), pc: cursor.uleb() });
    if (size <= 0) catches.push({ typeIndex: -1, pc: cursor.uleb() });
  }
  return lists;
}
