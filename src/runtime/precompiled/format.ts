// What the compiler writes for a release build, and the runtime reads: a list of parts, each loaded when first needed.
import { FixedCell } from "../layout.ts";

export type PartReader = (part: number) => Uint8Array<ArrayBuffer>;

/** A table is lines of JSON, so that each is parsed only if it is asked for. */
export const enum Part {
  /** A table of one `Directory`. */
  Directory,
  /** Wasm: what optimised code calls to leave. */
  Support,
  /** Wasm. Each export's name is its slot. */
  Optimized,
  /** A table of one `OptimizedDirectory`, then a `UnitTable` for each function. */
  OptimizedTable,
  /** From here on, pairs: plain code as Wasm, and a table with a `MethodTable` for each of its functions. */
  FirstChunk,
  /** The first chunk also has the loop that resumes frames, and the operations that all plain code calls. */
  Core = FirstChunk,
}

export const chunkCodePart = (chunk: number): number => Part.FirstChunk + 2 * chunk;
export const chunkTablePart = (chunk: number): number => chunkCodePart(chunk) + 1;

export interface Directory {
  /** The slots up to those of optimised code and, after them, of the first chunk. */
  readonly reservedSlots: number;
  /** The time slices after which optimised code is worth loading. Absent if there is none. */
  readonly warmSlices?: number | undefined;
}

export const enum Slot {
  Empty,
  /** The plain code of every native method. */
  Native,
  FirstOptimized,
}

export const MAX_CHUNK_METHODS = 1024;
const FIRST_CODE = FixedCell.Exit + 8;

/** Where a method's code and table are. */
export interface Place {
  readonly chunk: number;
  readonly line: number;
}

/**
 * For `MethodRecord.Code`. A frame's tag counts cells from that word, as it does in other runs, but there are none to
 * address, so it can be any even number above the fixed cells. It is 0 in a method that has no code.
 */
export const codeWordOf = ({ chunk, line }: Place): number => FIRST_CODE + 2 * (chunk * MAX_CHUNK_METHODS + line);

export function placeOfCodeWord(word: number): Place {
  const number = (word - FIRST_CODE) >> 1;
  return { chunk: Math.floor(number / MAX_CHUNK_METHODS), line: number % MAX_CHUNK_METHODS };
}

/** Ascending indices of instructions, each with the value that holds from there on. */
export type Runs<Value> = readonly (readonly [index: number, value: Value])[];

/** What reaching an instruction does instead of running it. With neither part, the build has left it out. */
export interface Failure {
  readonly error?: readonly [className: string, message: string | null];
  readonly unsupported?: string;
}

/** Each list is exact only at the instructions where a frame can be seen. */
export interface MethodTable {
  readonly outs: number;
  readonly lines?: Runs<number>;
  readonly references?: Runs<readonly number[]>;
  /** Class records, with 0 for any, and where each is caught. */
  readonly handlers?: Runs<readonly (readonly [record: number, target: number])[]>;
  /** The handlers that start by taking the exception. */
  readonly takers?: readonly number[];
  /** In each, `OWN_METHOD` stands for the method's description. */
  readonly nullMessages?: Runs<string>;
  readonly failures?: Runs<Failure>;
}

export const OWN_METHOD = "\0";

export interface OptimizedDirectory {
  readonly entries: readonly (readonly [record: number, entry: number, adapter: number])[];
  /** For each function, the number of its first site. */
  readonly firstSites: readonly number[];
}

/** Each is a position in its unit's `lists`. The last three, if there are any, make a `Recipe`. */
export type SavedSite = readonly [
  /** Pairs of a method record and an index. */
  positions: number,
  referenceOffsets: number,
  words?: number,
  registers?: number,
  objects?: number,
];

export interface UnitTable {
  readonly frameBytes: number;
  /** Sites have much in common, so they share these. */
  readonly lists: readonly (readonly unknown[])[];
  readonly sites: readonly SavedSite[];
  /** Those of its sites where a check that was moved before a loop has failed. */
  readonly hoisted: readonly number[];
}
