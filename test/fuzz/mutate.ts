import type { Choices } from "../differential/choices.ts";

type Mutation = (bytes: Uint8Array, at: number, choices: Choices, seeds: readonly Uint8Array[]) => Uint8Array;

/** Where counts, offsets and variable-length numbers tend to go wrong. */
const EDGES = [0, 1, 2, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000, 0xffff, 0x10000, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
const WORDS = [
  ...` \t\r\n\0"'\\#:;,.=-+()[]{}<>/$%*é`,
  "__proto__",
  "constructor",
  "NaN",
  "1e999",
  "9".repeat(25),
  "0",
];
/** Long enough to show work that grows with the square of a run, and recursion without a bound. */
const FLOOD_BYTES = 100_000;

function spliced(bytes: Uint8Array, at: number, removed: number, inserted: Uint8Array): Uint8Array {
  return new Uint8Array(Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]));
}

function overwritten(bytes: Uint8Array, at: number, values: ArrayLike<number>): Uint8Array {
  for (let i = 0; i < values.length; i++) bytes[at + i] = values[i];
  return bytes;
}

function pieceOf(seeds: readonly Uint8Array[], choices: Choices): Uint8Array {
  const seed = choices.pick(seeds);
  const start = choices.between(0, seed.length - 1);
  return seed.subarray(start, start + choices.pick([1, 2, 4, 6, 16, 64]));
}

function edgeValue(choices: Choices): Uint8Array {
  const value = new Uint8Array(Uint32Array.of(choices.pick(EDGES)).buffer, 0, choices.pick([1, 2, 4]));
  return choices.oneIn(2) ? value : value.reverse();
}

/** These keep every offset in the file valid, and so get deepest into binary formats. */
const IN_PLACE: readonly Mutation[] = [
  (bytes, at, choices) => overwritten(bytes, at, [bytes[at] ^ (1 << choices.between(0, 7))]),
  (bytes, at, choices) => overwritten(bytes, at, [bytes[at] + choices.between(-4, 4)]),
  (bytes, at, choices) => overwritten(bytes, at, [choices.between(0, 255)]),
  (bytes, at, choices) => overwritten(bytes, at, edgeValue(choices)),
  (bytes, at, choices, seeds) => overwritten(bytes, at, pieceOf(seeds, choices)),
];

const RESIZING: readonly Mutation[] = [
  (bytes, at) => bytes.slice(0, at),
  (bytes, at, choices) => spliced(bytes, at, choices.between(1, 16), new Uint8Array()),
  (bytes, at, choices, seeds) => spliced(bytes, at, 0, pieceOf(seeds, choices)),
  (bytes, at, choices) => spliced(bytes, at, choices.between(0, 3), Buffer.from(choices.pick(WORDS))),
];

const flood: Mutation = (bytes, at, choices) => {
  const piece = bytes.subarray(at, at + choices.between(1, 8));
  return piece.length === 0 ? bytes : spliced(bytes, at, 0, Buffer.alloc(FLOOD_BYTES, piece));
};

const JSON_VALUES = [
  "null",
  "true",
  "0",
  "-1",
  "1.5",
  "2147483648",
  "1e999",
  '""',
  '"__proto__"',
  "[]",
  "[null]",
  "{}",
  `${"[".repeat(9999)}${"]".repeat(9999)}`,
];
const JSON_SCALAR = /"[^"]*"|\d+|true/g;

/** Keeps the syntax whole, as most other changes do not: a key or a value becomes an odd value, or one of a seed's. */
const changeJsonValue: Mutation = (bytes, _, choices, seeds) => {
  const scalarsOf = (text: Uint8Array): RegExpExecArray[] => [
    ...Buffer.from(text).toString("latin1").matchAll(JSON_SCALAR),
  ];
  const old = choices.pickIfAny(scalarsOf(bytes));
  const value = choices.oneIn(3) ? choices.pick(scalarsOf(choices.pick(seeds)))[0] : choices.pick(JSON_VALUES);
  return old ? spliced(bytes, old.index, old[0].length, Buffer.from(value)) : bytes;
};

export interface Shape {
  readonly isText?: boolean;
  readonly isJson?: boolean;
  /** The parts of a seed to change, all of which keep their sizes. By default any part may change. */
  readonly ranges?: (seed: Uint8Array) => readonly (readonly [start: number, end: number])[];
}

/** One of the seeds, with a few changes. */
export function mutate(seeds: readonly Uint8Array[], choices: Choices, { isText, isJson, ranges }: Shape): Uint8Array {
  const seed = choices.pick(seeds);
  const range = ranges && choices.pick(ranges(seed));
  let bytes: Uint8Array = new Uint8Array(seed);
  for (let left = choices.pick([1, 1, 1, 2, 2, 3, 8]); left > 0 && bytes.length > 0; left--) {
    const resizes = !range && choices.oneIn(isText ? 2 : 12);
    const mutation = resizes ? (choices.oneIn(100) ? flood : choices.pick(RESIZING)) : choices.pick(IN_PLACE);
    const [start, end] = range ?? [0, bytes.length];
    bytes = (isJson && choices.oneIn(2) ? changeJsonValue : mutation)(
      bytes,
      choices.between(start, end - 1),
      choices,
      seeds,
    );
  }
  return bytes;
}
