// A boot image: the length of a JSON index, the index, the interpreter, then ranges of the VM's memory.
// It is build output that ships with the code that reads it, so it has no version.
import type { Address, AddressRange, MemoryViews } from "../heap/views.ts";
import type { InterpreterCode } from "../interpreter/module.ts";
import type { SavedClasses } from "../linker/class-table.ts";

/** The state of a booted VM that is not in its memory. */
export interface ImageState {
  readonly classes: SavedClasses;
  readonly literals: readonly (readonly [text: string, slot: Address])[];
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

const rangesOf = ({ metadata, roots, heap }: ImageState): AddressRange[] => [metadata, roots, ...heap];

export function writeImage(views: MemoryViews, state: ImageState, { ops, wasm }: InterpreterCode): Uint8Array {
  const index = new TextEncoder().encode(JSON.stringify({ state, ops, wasmBytes: wasm.length } satisfies Index));
  const parts = [index, wasm, ...rangesOf(state).map(({ start, end }) => views.u8.subarray(start, end))];
  const file = new Uint8Array(parts.reduce((sum, part) => sum + part.length, LENGTH_BYTES));
  new DataView(file.buffer).setUint32(0, index.length, true);
  let offset = LENGTH_BYTES;
  for (const part of parts) {
    file.set(part, offset);
    offset += part.length;
  }
  return file;
}

export function readImage(readPart: (offset: number, into: Uint8Array) => void): BootImage {
  let offset = 0;
  function next<Bytes extends Uint8Array>(into: Bytes): Bytes {
    readPart(offset, into);
    offset += into.length;
    return into;
  }
  const indexBytes = new DataView(next(new Uint8Array(LENGTH_BYTES)).buffer).getUint32(0, true);
  const { state, ops, wasmBytes }: Index = JSON.parse(new TextDecoder().decode(next(new Uint8Array(indexBytes))));
  const wasm = next(new Uint8Array(wasmBytes));
  function restore(views: MemoryViews): void {
    offset = LENGTH_BYTES + indexBytes + wasmBytes;
    for (const { start, end } of rangesOf(state)) next(views.u8.subarray(start, end));
  }
  return { state, interpreter: { ops, wasm }, restore };
}
