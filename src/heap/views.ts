import { ValueType } from "../wasm/code.ts";
import { memory as bulk } from "../wasm/instructions.ts";
import { instantiate } from "../wasm/link.ts";
import { ModuleBuilder } from "../wasm/module.ts";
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

/** Up to this length, a typed array's own `fill` is no slower than a call into Wasm. */
const SHORT_FILL_BYTES = 128;
/** A short run fills less than this in all, and so is spared making the module. */
const FIRST_FILLS_BYTES = 1024 * 1024;
/** More than V8 lets buffers grow by before it collects. */
const BALLAST_BYTES = 128 * 1024 * 1024;

let hasSharedBefore = false;

type BulkOperations = Record<"fill" | "copy", (to: Address, source: number, bytes: number) => void>;

function bulkOperationsOn(memory: WebAssembly.Memory): BulkOperations {
  const module = new ModuleBuilder();
  for (const name of ["fill", "copy"] as const) {
    const operation = module.addFunction(name, { parameters: [ValueType.I32, ValueType.I32, ValueType.I32] });
    const [to, source, bytes] = operation.parameters;
    operation.body = bulk[name](to, source, bytes);
    module.exportFunction(operation);
  }
  return instantiate(module.encode(), { memory }).exports as BulkOperations;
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

  private filledBytes = 0;
  private bulkOperations: BulkOperations | undefined;

  /** `ballast` is never touched. V8 counts it, though not a shared memory, when deciding to free dropped ones. */
  constructor(
    readonly memory: WebAssembly.Memory,
    readonly ballast?: ArrayBuffer,
  ) {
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

  /** A new, zeroed memory that covers every address below `end`. It is shared wherever the host allows. */
  static reserve(end: Address, shared = "SharedArrayBuffer" in globalThis): MemoryViews {
    const pages = Math.ceil(end / WASM_PAGE_BYTES);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
    // The first goes without, which spares every start a full collection of V8's own heap.
    const ballast = shared && hasSharedBefore ? new ArrayBuffer(BALLAST_BYTES) : undefined;
    hasSharedBefore ||= shared;
    return new MemoryViews(memory, ballast);
  }

  /** Sets the bytes of [start, end), which may be empty or reversed. */
  fill(value: number, start: Address, end: Address): void {
    const isShort = end - start <= SHORT_FILL_BYTES;
    if (!isShort) this.filledBytes += end - start;
    if (isShort || this.filledBytes <= FIRST_FILLS_BYTES) this.u8.fill(value, start, end);
    else this.bulk().fill(start, value, end - start);
  }

  /** The ranges may overlap. */
  copy(to: Address, from: Address, bytes: number): void {
    this.bulk().copy(to, from, bytes);
  }

  loadRef(address: Address): Ref {
    return this.i32[address >> 2] as Ref;
  }

  /** On shared memory, a typed array fills and copies twenty times slower than Wasm does. */
  private bulk(): BulkOperations {
    this.bulkOperations ??= bulkOperationsOn(this.memory);
    return this.bulkOperations;
  }
}
