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
  private bytes: Uint8Array;
  private readonly mappings = new Set<Mapping>();
  size: number;

  /** `initial` is neither charged nor copied, so it is only for files that cannot be written or removed. */
  constructor(
    private readonly quota: Quota,
    initial: Uint8Array = new Uint8Array(0),
  ) {
    this.bytes = initial;
    this.size = initial.length;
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
    this.publish(position, end);
  }

  resize(size: number): void {
    if (size > this.size) this.quota.take(size - this.size);
    else this.quota.giveBack(this.size - size);
    if (size > this.bytes.length || size < this.bytes.length / 4) {
      const capacity = size > this.size ? Math.max(size, Math.min(2 * this.size, size + this.quota.freeBytes)) : size;
      const kept = this.bytes.subarray(0, Math.min(size, this.size));
      this.bytes = new Uint8Array(capacity);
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
        if (memory[at - position] !== before[at - start]) this.bytes[at] = memory[at - position];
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
