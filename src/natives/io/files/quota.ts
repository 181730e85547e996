import { LimitError } from "../../../formats/errors.ts";

/** How much host memory the guest's files may take. */
export class Quota {
  private usedBytes = 0;

  constructor(readonly totalBytes: number) {}

  get freeBytes(): number {
    return this.totalBytes - this.usedBytes;
  }

  take(bytes: number): void {
    // An IOException would let the guest turn our limit into a plausible wrong answer.
    if (bytes > this.freeBytes) {
      throw new LimitError(`The program's files passed the limit of ${this.totalBytes / 2 ** 20} MB.`);
    }
    this.usedBytes += bytes;
  }

  giveBack(bytes: number): void {
    this.usedBytes -= bytes;
  }
}
