// A boot image: the length of a JSON index, the index, the interpreter, then ranges of the VM's memory.
// It is build output that ships with the code that reads it, so it has no version.
import type { PartReader } from "../formats/apk/file-tree.ts";
import type { Address, AddressRange, MemoryViews } from "../heap/views.ts";
import type { InterpreterCode } from "../interpreter/module.ts";
import type { SavedClasses } from "../linker/class-table.ts";
import type { SavedLiterals } from "../runtime/literals.ts";

/** The state of a booted VM that is not in its memory. */
export interface ImageState {
  readonly classes: SavedClasses;
  readonly literals: SavedLiterals;
  readonly hashSeed: number;
  readonly fallbackErrorSlot: Address;
  readonly metadata: AddressRange;
  readonly roots: AddressRange;
  readonly heap: readonly AddressRange[];
}

interface Index {
  readonly state: ImageState;
  readonly ops: InterpreterCode["ops"];
  readonly wasmBytes: number;
}

export interface BootImage {
  readonly state: ImageState;
  readonly interpreter: InterpreterCode;
  restore(views: MemoryViews): void;
}

const LENGTH_BYTES = 4;

const memoryOf = ({ u8 }: MemoryViews, { metadata, roots, heap }: ImageState): Uint8Array[] =>
  [metadata, roots, ...heap].map(({ start, end }) => u8.subarray(start, end));

export function writeImage(views: MemoryViews, state: ImageState, { ops, wasm }: InterpreterCode): Uint8Array {
  const index = new TextEncoder().encode(JSON.stringify({ state, ops, wasmBytes: wasm.length } satisfies Index));
  const parts = [index, wasm, ...memoryOf(views, state)];
  const file = new Uint8Array(parts.reduce((sum, part) => sum + part.length, LENGTH_BYTES));
  new DataView(file.buffer).setUint32(0, index.length, true);
  let offset = LENGTH_BYTES;
  for (const part of parts) {
    file.set(part, offset);
    offset += part.length;
  }
  return file;
}

export function readImage(readParts: PartReader): BootImage {
  const length = new Uint8Array(LENGTH_BYTES);
  readParts(0, [length]);
  const index = new Uint8Array(new DataView(length.buffer).getUint32(0, true));
  readParts(LENGTH_BYTES, [index]);
  const { state, ops, wasmBytes }: Index = JSON.parse(new TextDecoder().decode(index));
  const wasm = new Uint8Array(wasmBytes);
  readParts(LENGTH_BYTES + index.length, [wasm]);
  const restore = (views: MemoryViews): void =>
    readParts(LENGTH_BYTES + index.length + wasmBytes, memoryOf(views, state));
  return { state, interpreter: { ops, wasm }, restore };
}
