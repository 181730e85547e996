import type { Ref } from "../views.ts";

/** A growable stack of references, four bytes each, so that no graph needs recursion. */
export class RefStack {
  length = 0;

  private items = new Int32Array(1024);

  get capacityBytes(): number {
    return this.items.byteLength;
  }

  push(object: Ref): void {
    if (this.length === this.items.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = object;
  }

  pop(): Ref {
    return this.items[--this.length] as Ref;
  }

  at(index: number): Ref {
    return this.items[index] as Ref;
  }
}
