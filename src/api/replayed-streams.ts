import { LimitError } from "../formats/errors.ts";
import { MAX_REPLAYED_INPUT_BYTES } from "../formats/limits.ts";
import { type Host, NO_INPUT_YET } from "../host/host.ts";

const FIRST_INPUT_BYTES = 64 * 1024;
const KEPT_OUTPUT_BYTES = 16 * 1024;

/** Standard streams for many runs of one program: each reads the same input, and keeps only the end of its output. */
export class ReplayedStreams {
  private input = new Uint8Array();
  private inputBytes = 0;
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
    const readStdin = (into: Uint8Array, waitMs?: number): number => {
      if (!this.fetch(position + into.length, waitMs)) return NO_INPUT_YET;
      const part = this.input.subarray(position, Math.min(position + into.length, this.inputBytes));
      into.set(part);
      position += part.length;
      return part.length;
    };
    const output = (): string => {
      const text = new TextDecoder().decode(tail.subarray(0, tailBytes));
      return isCut ? `[...]${text}` : text;
    };
    return { host: { ...this.host, writeStdout: write, writeStderr: write, readStdin }, output };
  }

  /**
   * Reads the real input up to `end`, so that how a pipe happens to deliver it makes no difference. False if it is
   * not there yet.
   */
  private fetch(end: number, waitMs: number | undefined): boolean {
    while (this.inputBytes < end && !this.hasEnded) {
      if (this.inputBytes === this.input.length) this.grow();
      const count = this.host.readStdin(this.input.subarray(this.inputBytes), waitMs);
      if (count === NO_INPUT_YET) return false;
      this.inputBytes += count;
      this.hasEnded = count === 0;
    }
    return true;
  }

  private grow(): void {
    const { input } = this;
    if (input.length >= MAX_REPLAYED_INPUT_BYTES) {
      throw new LimitError(`Standard input is longer than the limit of ${MAX_REPLAYED_INPUT_BYTES >> 20} MB.`);
    }
    this.input = new Uint8Array(2 * input.length || FIRST_INPUT_BYTES);
    this.input.set(input);
  }
}
