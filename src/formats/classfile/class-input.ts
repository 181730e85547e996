import { InputError } from "../errors.ts";

export function malformedClass(name: string, cause: string): InputError {
  return new InputError("class-malformed", {
    problem: `${name} is not a valid class file: ${cause}.`,
    remedy: "Compile or copy it again.",
  });
}

/** A big-endian cursor over part of a class file. Reading past its end is an InputError. */
export class ClassInput {
  constructor(
    readonly name: string,
    readonly bytes: Uint8Array,
    public position = 0,
    readonly end = bytes.length,
  ) {}

  fail(cause: string): never {
    throw malformedClass(this.name, cause);
  }

  /** Steps over `count` bytes and returns where they start. */
  skip(count: number): number {
    const start = this.position;
    if (count < 0 || count > this.end - start) {
      if (this.end < this.bytes.length) this.fail(`an attribute ends early, at byte ${this.end}`);
      throw new InputError("class-truncated", {
        problem: `${this.name} ends after ${this.bytes.length} bytes, in the middle of a class.`,
        remedy: "The file was cut short. Compile or copy it again.",
      });
    }
    this.position += count;
    return start;
  }

  u1(): number {
    return this.bytes[this.skip(1)];
  }

  s1(): number {
    return (this.u1() << 24) >> 24;
  }

  u2(): number {
    const at = this.skip(2);
    return (this.bytes[at] << 8) | this.bytes[at + 1];
  }

  s2(): number {
    return (this.u2() << 16) >> 16;
  }

  s4(): number {
    return (this.u2() << 16) | this.u2();
  }

  s8(): bigint {
    return (BigInt(this.s4()) << 32n) | BigInt(this.s4() >>> 0);
  }

  /** Takes the next `count` bytes as an input of their own. */
  take(count: number): ClassInput {
    const start = this.skip(count);
    return new ClassInput(this.name, this.bytes, start, start + count);
  }

  list<T>(readItem: () => T, count = this.u2()): T[] {
    const items: T[] = [];
    for (let index = 0; index < count; index++) items.push(readItem());
    return items;
  }
}
