import { Errno, fail } from "./errno.ts";

/** How much host memory the guest's files may take. */
export class Quota {
  private usedBytes = 0;

  constructor(readonly totalBytes: number) {}

  get freeBytes(): number {
    return this.totalBytes - this.usedBytes;
  }

  take(bytes: number): void {
    if (bytes > this.freeBytes) fail(Errno.NoSpace);
    this.usedBytes += bytes;
  }

  giveBack(bytes: number): void {
    this.usedBytes -= bytes;
  }
}
