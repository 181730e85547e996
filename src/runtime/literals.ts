import type { Address } from "../heap/views.ts";

type Entry = [text: string, slot: Address];

/** By length of text, the entries in JSON. A short run parses only a few of the groups. */
export type SavedLiterals = Record<number, string>;

/** The root of each string that code names, by its text. */
export class Literals {
  private readonly slots = new Map<string, Address>();
  private unread: SavedLiterals = {};

  get(text: string): Address | undefined {
    if (text.length in this.unread) this.read(text.length);
    return this.slots.get(text);
  }

  set(text: string, slot: Address): void {
    this.slots.set(text, slot);
  }

  all(): Entry[] {
    for (const length of Object.keys(this.unread)) this.read(Number(length));
    return [...this.slots];
  }

  save(): SavedLiterals {
    const groups: Entry[][] = [];
    for (const entry of this.all()) {
      groups[entry[0].length] ??= [];
      groups[entry[0].length].push(entry);
    }
    return Object.fromEntries(Object.entries(groups).map(([length, group]) => [length, JSON.stringify(group)]));
  }

  /** Takes over `saved`. */
  restore(saved: SavedLiterals): void {
    this.unread = saved;
  }

  private read(length: number): void {
    const group: Entry[] = JSON.parse(this.unread[length]);
    delete this.unread[length];
    for (const entry of group) this.slots.set(entry[0], entry[1]);
  }
}
