import { BR_TABLE, Branch, type Code, type Hint, Local, Structure } from "./code.ts";

const EMPTY_BLOCK_TYPE = 0x40;
const ELSE = 0x05;
export const END = 0x0b;

/** Flattens code trees into bytes. */
export class Encoder {
  private buffer = new Uint8Array(256);
  private depth = 0;
  length = 0;
  readonly hints: { offset: number; isLikely: boolean }[] = [];

  get bytes(): Uint8Array<ArrayBuffer> {
    return this.buffer.subarray(0, this.length);
  }

  byte(value: number): void {
    if (this.length === this.buffer.length) this.reserve(1);
    this.buffer[this.length++] = value;
  }

  unsigned(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.byte((rest & 0x7f) | 0x80);
    this.byte(rest);
  }

  /** Writes the length of `bytes`, then the bytes. */
  sized(bytes: Uint8Array): void {
    this.unsigned(bytes.length);
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  name(text: string): void {
    this.sized(new TextEncoder().encode(text));
  }

  list<Item>(items: readonly Item[], write: (item: Item) => void): void {
    this.unsigned(items.length);
    for (const item of items) write(item);
  }

  section(id: number, write: (content: Encoder) => void): void {
    const content = new Encoder();
    write(content);
    this.byte(id);
    this.sized(content.bytes);
  }

  code(code: Code): void {
    if (typeof code === "number") {
      this.byte(code);
    } else if (Array.isArray(code)) {
      for (let i = 0; i < code.length; i++) {
        const part: Code = code[i];
        if (typeof part === "number") this.byte(part);
        else this.code(part);
      }
    } else if (code instanceof Local) {
      this.byte(0x20);
      this.unsigned(code.index);
    } else if (code instanceof Structure) {
      this.structure(code);
    } else if (code instanceof Branch) {
      this.branch(code);
    }
  }

  private structure({ opcode, label, result, body, otherwise, hint }: Structure): void {
    this.hinted(opcode, hint);
    this.byte(result ?? EMPTY_BLOCK_TYPE);
    if (label) label.depth = this.depth;
    this.depth++;
    this.code(body);
    if (otherwise !== undefined) {
      this.byte(ELSE);
      this.code(otherwise);
    }
    this.depth--;
    if (label) label.depth = -1;
    this.byte(END);
  }

  private branch({ opcode, labels, hint }: Branch): void {
    this.hinted(opcode, hint);
    if (opcode === BR_TABLE) this.unsigned(labels.length - 1);
    for (const label of labels) {
      if (label.depth < 0) throw new Error("A branch lies outside the structure that it names.");
      this.unsigned(this.depth - 1 - label.depth);
    }
  }

  private hinted(opcode: number, hint: Hint): void {
    if (hint) this.hints.push({ offset: this.length, isLikely: hint === "likely" });
    this.byte(opcode);
  }

  private reserve(extraBytes: number): void {
    if (this.length + extraBytes <= this.buffer.length) return;
    const grown = new Uint8Array(2 * (this.length + extraBytes));
    grown.set(this.buffer);
    this.buffer = grown;
  }
}
