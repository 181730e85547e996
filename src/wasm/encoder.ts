import { BR_TABLE, Branch, type Code, type Hint, Label, Link, Local, Structure, signed } from "./code.ts";

const EMPTY_BLOCK_TYPE = 0x40;
const UTF8 = new TextEncoder();
const ELSE = 0x05;
export const END = 0x0b;

/** A label stands for the end of its structure. */
type Part = Code | Label;
const NO_LABEL = new Label();

const LINK_BYTES = 5;

/** Writes the longest form of a number, which is the same whether it is signed or not. */
export function relink(bytes: Uint8Array, offset: number, value: number): void {
  for (let i = 0; i < LINK_BYTES; i++)
    bytes[offset + i] = ((value >>> (7 * i)) & 0x7f) | (i < LINK_BYTES - 1 ? 0x80 : 0);
}

/** Flattens code trees into bytes. */
export class Encoder {
  private buffer = new Uint8Array(256);
  private depth = 0;
  length = 0;
  /** Pairs of a branch's offset and whether it is likely, as 0 or 1. */
  readonly hints: number[] = [];
  readonly links: { readonly offset: number; readonly subject: object }[] = [];

  /** With `keepsLinks`, each link is listed, and has room for any other value. */
  constructor(private readonly keepsLinks = false) {}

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
    this.sized(UTF8.encode(text));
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

  /** Keeps its own stack: structures can nest thousands deep, and the JIT runs on top of the guest's host frames. */
  code(root: Code): void {
    const outerLists: (readonly Part[])[] = [];
    const outerPositions: number[] = [];
    let list: readonly Part[] = [root];
    let position = 0;
    for (;;) {
      if (position === list.length) {
        if (outerLists.length === 0) return;
        list = outerLists.pop()!;
        position = outerPositions.pop()!;
        continue;
      }
      const part = list[position++];
      if (typeof part === "number") {
        this.byte(part);
      } else if (Array.isArray(part) || part instanceof Structure) {
        outerLists.push(list);
        outerPositions.push(position);
        list = part instanceof Structure ? this.open(part) : part;
        position = 0;
      } else if (part instanceof Local) {
        this.byte(0x20);
        this.unsigned(part.index);
      } else if (part instanceof Branch) {
        this.branch(part);
      } else if (part instanceof Link) {
        this.link(part);
      } else {
        this.depth--;
        (part as Label).depth = -1;
        this.byte(END);
      }
    }
  }

  /** Returns what is left to write of the structure. */
  private open({ opcode, label = NO_LABEL, result, body, otherwise, hint }: Structure): readonly Part[] {
    this.hinted(opcode, hint);
    this.byte(result ?? EMPTY_BLOCK_TYPE);
    label.depth = this.depth++;
    return otherwise === undefined ? [body, label] : [body, ELSE, otherwise, label];
  }

  private branch({ opcode, labels, hint }: Branch): void {
    this.hinted(opcode, hint);
    if (opcode === BR_TABLE) this.unsigned(labels.length - 1);
    for (const label of labels) {
      if (label.depth < 0) throw new Error("A branch lies outside the structure that it names.");
      this.unsigned(this.depth - 1 - label.depth);
    }
  }

  private link({ value, isSigned, subject }: Link): void {
    if (!this.keepsLinks) return isSigned ? this.code(signed(value)) : this.unsigned(value);
    this.links.push({ offset: this.length, subject });
    this.reserve(LINK_BYTES);
    relink(this.buffer, this.length, value);
    this.length += LINK_BYTES;
  }

  private hinted(opcode: number, hint: Hint): void {
    if (hint) this.hints.push(this.length, hint === "likely" ? 1 : 0);
    this.byte(opcode);
  }

  private reserve(extraBytes: number): void {
    if (this.length + extraBytes <= this.buffer.length) return;
    const grown = new Uint8Array(2 * (this.length + extraBytes));
    grown.set(this.buffer);
    this.buffer = grown;
  }
}
