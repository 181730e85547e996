/**
 * Arrays with an entry for each object are most of what an analysis costs, and the engine frees a dropped one only
 * when it pleases. So each step hands its arrays on to the next.
 */
export class Scratch {
  private readonly free: Int32Array[] = [];

  constructor(private readonly length: number) {}

  /** Filled with `value`. */
  take(value = 0): Int32Array {
    const reused = this.free.pop();
    if (reused !== undefined) return reused.fill(value);
    // Fresh pages cost nothing until they are written.
    return value === 0 ? new Int32Array(this.length) : new Int32Array(this.length).fill(value);
  }

  give(...arrays: Int32Array[]): void {
    for (const array of arrays) if (array.length >= this.length) this.free.push(array.subarray(0, this.length));
  }
}
