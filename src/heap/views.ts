import { WASM_PAGE_BYTES } from "./layout.ts";

declare const brand: unique symbol;
/** A byte offset into the memory, below 2 GiB. */
export type Address = number;
/** The start of an object. Stale after any allocation unless held in a root. */
export type Ref = number & { readonly [brand]: "ref" };

export const NULL = 0 as Ref;

/** Half-open. */
export interface AddressRange {
  readonly start: Address;
  readonly end: Address;
}

/** Typed views of a memory that never grows, so they never detach. */
export class MemoryViews {
  readonly u8: Uint8Array<ArrayBuffer>;
  readonly i8: Int8Array<ArrayBuffer>;
  readonly u16: Uint16Array<ArrayBuffer>;
  readonly i16: Int16Array<ArrayBuffer>;
  readonly i32: Int32Array<ArrayBuffer>;
  readonly u32: Uint32Array<ArrayBuffer>;
  readonly f32: Float32Array<ArrayBuffer>;
  readonly f64: Float64Array<ArrayBuffer>;
  readonly i64: BigInt64Array<ArrayBuffer>;

  constructor(readonly memory: WebAssembly.Memory) {
    const { buffer } = memory;
    this.u8 = new Uint8Array(buffer);
    this.i8 = new Int8Array(buffer);
    this.u16 = new Uint16Array(buffer);
    this.i16 = new Int16Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
    this.i64 = new BigInt64Array(buffer);
  }

  /** A new, zeroed memory that covers every address below `end`. */
  static reserve(end: Address): MemoryViews {
    const pages = Math.ceil(end / WASM_PAGE_BYTES);
    return new MemoryViews(new WebAssembly.Memory({ initial: pages, maximum: pages }));
  }

  loadRef(address: Address): Ref {
    return this.i32[address >> 2] as Ref;
  }
}
