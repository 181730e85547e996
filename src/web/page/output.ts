import { byId, element } from "../../report/browser/dom.ts";

/** A browser lays out long text slowly. The saved file has all of it. */
const MAX_SHOWN_LENGTH = 100_000;
const MAX_SHOWN_PIECES = 2000;

interface Piece {
  readonly stream: string;
  text: string;
}

/** What the program printed. It only ever becomes text nodes. */
export class Output {
  private readonly pieces: Piece[] = [];
  private isStale = true;

  get isEmpty(): boolean {
    return this.pieces.length === 0;
  }

  get text(): string {
    return this.pieces.map(({ text }) => text).join("");
  }

  add(stream: string, text: string): void {
    const last = this.pieces.at(-1);
    if (last?.stream === stream && last.text.length < MAX_SHOWN_LENGTH) last.text += text;
    else this.pieces.push({ stream, text });
    this.isStale = true;
  }

  draw(): void {
    if (!this.isStale) return;
    this.isStale = false;
    const shown: HTMLElement[] = [];
    let room = MAX_SHOWN_LENGTH;
    for (const { stream, text } of this.pieces.slice(-MAX_SHOWN_PIECES).reverse()) {
      if (room > 0) shown.push(element("span", { className: stream }, text.slice(-room)));
      room -= text.length;
    }
    byId("output-cut").hidden = room >= 0 && this.pieces.length <= MAX_SHOWN_PIECES;
    const box = byId("output");
    const followsEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
    box.replaceChildren(...shown.reverse());
    if (followsEnd) box.scrollTop = box.scrollHeight;
  }
}
