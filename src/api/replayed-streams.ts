import { LimitError } from "../formats/errors.ts";
import { MAX_REPLAYED_INPUT_BYTES } from "../formats/limits.ts";
import type { Host } from "../host/host.ts";

const CHUNK_BYTES = 64 * 1024;
const KEPT_OUTPUT_BYTES = 16 * 1024;

/** Standard streams for many runs of one program: each reads the same input, and keeps only the end of its output. */
export class ReplayedStreams {
  /** Full but for the last, so that how a pipe happened to deliver the input makes no difference. */
  private readonly chunks: Uint8Array[] = [];
  private hasEnded = false;

  constructor(private readonly host: Host) {}

  open(): { host: Host; output(): string } {
    const tail = new Uint8Array(2 * KEPT_OUTPUT_BYTES);
    let tailBytes = 0;
    let isCut = false;
    let position = 0;
    const write = (bytes: Uint8Array): void => {
      const added = bytes.subarray(-KEPT_OUTPUT_BYTES);
      if (tailBytes + added.length > tail.length) {
        tail.copyWithin(0, tailBytes - KEPT_OUTPUT_BYTES, tailBytes);
        tailBytes = KEPT_OUTPUT_BYTES;
        isCut = true;
      }
      tail.set(added, tailBytes);
      tailBytes += added.length;
    };
    const readStdin = (into: Uint8Array): number => {
      const start = position;
      for (let part = this.inputAt(position); part.length > 0; part = this.inputAt(position)) {
        const taken = part.subarray(0, into.length - (position - start));
        into.set(taken, position - start);
        position += taken.length;
        if (position - start === into.length) break;
      }
      return position - start;
    };
    const output = (): string => {
      const text = new TextDecoder().decode(tail.subarray(0, tailBytes));
      return isCut ? `[...]${text}` : text;
    };
    return { host: { ...this.host, writeStdout: write, writeStderr: write, readStdin }, output };
  }

  /** The real input is read only when a run asks for more than any has before. */
  private inputAt(position: number): Uint8Array {
    const index = Math.floor(position / CHUNK_BYTES);
    if (index === this.chunks.length && !this.hasEnded) {
      if (position >= MAX_REPLAYED_INPUT_BYTES)
        throw new LimitError("Standard input is longer than the limit of 1024 MB.");
      const chunk = new Uint8Array(CHUNK_BYTES);
      let length = 0;
      while (length < CHUNK_BYTES && !this.hasEnded) {
        const count = this.host.readStdin(chunk.subarray(length));
        length += count;
        this.hasEnded = count === 0;
      }
      this.chunks.push(chunk.subarray(0, length));
    }
    return this.chunks[index]?.subarray(position % CHUNK_BYTES) ?? new Uint8Array();
  }
}
