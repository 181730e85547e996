/**
 * Bacon and Rajan's cycle collection. Subtract every edge below the candidates; what still has a count is held from
 * outside, so add its edges back; the rest is garbage.
 */
import type { Ref } from "../views.ts";
import { CountFlag } from "./count-table.ts";
import type { Counter } from "./counter.ts";
import { RefStack } from "./ref-stack.ts";

export class TrialDeletion {
  private readonly grey = new RefStack();
  private readonly edges = new RefStack();

  constructor(private readonly counter: Counter) {}

  get stackBytes(): number {
    return this.grey.capacityBytes + this.edges.capacityBytes;
  }

  /** Frees every garbage cycle, and empties the buffer of candidates. */
  collectCycles(): void {
    const { counter } = this;
    const { candidates, counts } = counter;
    while (candidates.length > 0) {
      const candidate = candidates.pop();
      if (!counts.has(candidate, CountFlag.Candidate)) continue;
      counts.clear(candidate, CountFlag.Candidate);
      this.subtractBelow(candidate);
    }
    this.takeGarbage((object) => counter.free(object));
  }

  /** The objects that only garbage holds, among those that `forEachObject` lists. No count changes. */
  findGarbage(forEachObject: (visit: (object: Ref) => void) => void): Int32Array {
    forEachObject((object) => this.subtractBelow(object));
    const garbage: Ref[] = [];
    this.takeGarbage((object) => garbage.push(object));
    for (const object of garbage) this.restoreBelow(object);
    return Int32Array.from(garbage);
  }

  private subtractBelow(root: Ref): void {
    const { edges, counter } = this;
    this.makeGrey(root);
    while (edges.length > 0) {
      const target = edges.pop();
      counter.counts.decrement(target);
      this.makeGrey(target);
    }
  }

  private makeGrey(object: Ref): void {
    const { counts } = this.counter;
    if (counts.has(object, CountFlag.Grey)) return;
    counts.set(object, CountFlag.Grey);
    this.grey.push(object);
    this.counter.pushTargets(object, this.edges);
  }

  /** Visits the objects that stay grey, whose counts are zero and whose edges are subtracted. */
  private takeGarbage(visit: (object: Ref) => void): void {
    const { grey } = this;
    const { counts } = this.counter;
    for (let index = 0; index < grey.length; index++) {
      if (!counts.isZero(grey.at(index))) this.restoreBelow(grey.at(index));
    }
    while (grey.length > 0) {
      const object = grey.pop();
      if (counts.has(object, CountFlag.Grey)) visit(object);
    }
  }

  private restoreBelow(root: Ref): void {
    const { edges, counter } = this;
    this.makeBlack(root);
    while (edges.length > 0) {
      const target = edges.pop();
      counter.counts.increment(target);
      this.makeBlack(target);
    }
  }

  private makeBlack(object: Ref): void {
    const { counts } = this.counter;
    if (!counts.has(object, CountFlag.Grey)) return;
    counts.clear(object, CountFlag.Grey);
    this.counter.pushTargets(object, this.edges);
  }
}
