import type { Quota } from "./quota.ts";

/** Guest memory that mirrors a file from `position` on. */
export interface Mapping {
  readonly position: number;
  readonly memory: Uint8Array;
  /** Whether changes to the memory are changes to the file. */
  readonly writeBack: boolean;
}

/**
 * The bytes of a regular file. Stores to a mapping cannot be observed as they happen, so every access first
 * collects them from the range that it touches.
 */
export class Content {
  /** Zero from `size` on, so that growing needs no clearing. */
  private loaded: Uint8Array | undefined;
  private readonly load: (() => Uint8Array) | undefined;
  /** The size that it came with, which the quota never paid for. */
  private readonly freeBytes: number;
  /** Counts the changes. */
  version = 0;
  private readonly mappings = new Set<Mapping>();
  size: number;

  /** Initial bytes are not copied, so they are only for files that cannot be written. Loaded ones become its own. */
  constructor(
    private readonly quota: Quota,
    initial: Uint8Array | { readonly sizeBytes: number; readonly load: () => Uint8Array } = new Uint8Array(0),
  ) {
    if ("load" in initial) this.load = initial.load;
    else this.loaded = initial;
    this.size = this.freeBytes = "load" in initial ? initial.sizeBytes : initial.length;
  }

  private get bytes(): Uint8Array {
    if (this.loaded) return this.loaded;
    const bytes = this.load!();
    // The host's file may have changed since it was listed.
    this.loaded = bytes.length === this.size ? bytes : new Uint8Array(this.size);
    if (this.loaded !== bytes) this.loaded.set(bytes.subarray(0, this.size));
    return this.loaded;
  }

  /** A view, valid until the next change. */
  contents(): Uint8Array {
    this.collect(0, this.size);
    return this.bytes.subarray(0, this.size);
  }

  read(into: Uint8Array, position: number): number {
    const end = Math.min(this.size, position + into.length);
    if (end <= position) return 0;
    this.collect(position, end);
    into.set(this.bytes.subarray(position, end));
    return end - position;
  }

  write(from: Uint8Array, position: number): void {
    const end = position + from.length;
    if (end > this.size) this.resize(end);
    this.bytes.set(from, position);
    this.version++;
    this.publish(position, end);
  }

  resize(size: number): void {
    const growth = Math.max(size, this.freeBytes) - Math.max(this.size, this.freeBytes);
    if (growth > 0) this.quota.take(growth);
    else this.quota.giveBack(-growth);
    this.version++;
    if (size === 0) this.loaded = new Uint8Array(0);
    if (size > this.bytes.length || size < this.bytes.length / 4) {
      const capacity = size > this.size ? Math.max(size, Math.min(2 * this.size, size + this.quota.freeBytes)) : size;
      const kept = this.bytes.subarray(0, Math.min(size, this.size));
      this.loaded = new Uint8Array(capacity);
      this.bytes.set(kept);
    } else {
      this.bytes.fill(0, size, this.size);
    }
    this.size = size;
  }

  map(mapping: Mapping): void {
    mapping.memory.fill(0, this.read(mapping.memory, mapping.position));
    this.mappings.add(mapping);
  }

  unmap(mapping: Mapping): void {
    this.collect(mapping.position, Math.min(this.size, mapping.position + mapping.memory.length));
    this.mappings.delete(mapping);
  }

  /** A byte of a mapping that differs from the file's has been stored to since they were last in step. */
  collect(start: number, end: number): void {
    if (this.mappings.size === 0) return;
    const before = this.bytes.slice(start, end);
    for (const { position, memory, writeBack } of this.mappings) {
      const stop = writeBack ? Math.min(end, position + memory.length) : 0;
      for (let at = Math.max(start, position); at < stop; at++) {
        if (memory[at - position] === before[at - start]) continue;
        this.bytes[at] = memory[at - position];
        this.version++;
      }
    }
    this.publish(start, end);
  }

  private publish(start: number, end: number): void {
    for (const { position, memory } of this.mappings) {
      const from = Math.max(start, position);
      const to = Math.min(end, position + memory.length);
      if (from < to) memory.set(this.bytes.subarray(from, to), from - position);
    }
  }
}
