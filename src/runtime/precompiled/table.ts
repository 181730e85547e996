import type { Runs } from "./format.ts";

const NEWLINE = 10;

/** Reads single lines of JSON. */
export class Table {
  private readonly starts = [0];

  constructor(private readonly bytes: Uint8Array) {}

  read<Value>(line: number): Value {
    const { bytes, starts } = this;
    while (starts.length < line + 2) starts.push(bytes.indexOf(NEWLINE, starts.at(-1)) + 1);
    return JSON.parse(new TextDecoder().decode(bytes.subarray(starts[line], starts[line + 1])));
  }
}

/** The position of the last of `count` ascending keys that is at most `wanted`, or -1. */
export function floorOf(count: number, keyAt: (position: number) => number, wanted: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyAt(middle) <= wanted) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function valueAt<Value>(runs: Runs<Value> | undefined, index: number): Value | undefined {
  const position = runs ? floorOf(runs.length, (each) => runs[each][0], index) : -1;
  return position < 0 ? undefined : runs![position][1];
}
