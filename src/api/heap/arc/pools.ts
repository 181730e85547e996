import { HeapError } from "../errors.ts";
import type { Counts } from "./counts.ts";
import type { ArcObject } from "./object.ts";

/** Stands for one open pool. */
export class AutoreleasePool {
  /** @internal */
  constructor(readonly depth: number) {}
}

/** One stack of pending releases, with a marker where each open pool starts. */
export class Pools {
  readonly entries: (ArcObject | AutoreleasePool)[] = [];

  constructor(private readonly counts: Counts) {}

  push(): AutoreleasePool {
    const pool = new AutoreleasePool(this.entries.length);
    this.entries.push(pool);
    return pool;
  }

  /** Also takes what a dealloc autoreleases meanwhile, and the pools that were opened inside this one. */
  pop(pool: AutoreleasePool): void {
    const isOpen = (): boolean => this.entries[pool.depth] === pool;
    if (!(pool instanceof AutoreleasePool) || !isOpen()) {
      throw new HeapError(
        "AutoreleasePoolError",
        "That pool is not open: it, or a pool around it, was popped already.",
      );
    }
    const errors: unknown[] = [];
    while (isOpen()) {
      const entry = this.entries.pop()!;
      try {
        if (!(entry instanceof AutoreleasePool)) this.counts.release(entry);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  /** Throws unless `add` may be called. */
  checkOpen(action: string): void {
    if (this.entries.length > 0) return;
    throw new HeapError("AutoreleasePoolError", `${action} needs an autorelease pool. Wrap it in autoreleasePool().`);
  }

  add(object: ArcObject): void {
    this.entries.push(object);
  }

  /** Takes back the newest pending release, if it is this object's. */
  takeBack(object: ArcObject): boolean {
    return this.entries.at(-1) === object && this.entries.pop() === object;
  }
}
