// An isolate that has a thread to itself, and hears from its group through the event loop.
import { HostTurns } from "../runtime/threads/host-turns.ts";
import type { Vm } from "../runtime/vm.ts";
import { GuestIsolate } from "./guest.ts";
import { type IsolateId, type Notice, type Parcel, type Request, type Stream, statusOf } from "./protocol.ts";

const STATUS_INTERVAL_MS = 50;
/** An isolate stands still while its group is this far behind with its output. */
const MAX_UNWRITTEN_BYTES = 256 * 1024;
/** What a write costs besides its bytes. */
const WRITE_BYTES = 256;

export class Resident {
  readonly isolate: GuestIsolate;
  readonly turns: HostTurns;
  /** False while a script has made no call, since threads run only during calls. */
  isRunning = true;

  private notices = 0;
  private unwrittenBytes = 0;
  private resume: (() => void) | undefined;
  private pulse: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly vm: Vm,
    id: IsolateId,
    private readonly post: (request: Request) => void,
    task?: Parcel,
  ) {
    this.turns = HostTurns.of(vm);
    const setWaiting = (isWaiting: boolean): void => {
      this.turns.awaitsMail = isWaiting;
    };
    this.isolate = new GuestIsolate(vm, { id, hasSecretPorts: true, post, setWaiting }, task);
    this.startPulse();
  }

  accept(notice: Notice): void {
    this.notices++;
    this.startPulse();
    if (notice.kind === "written") {
      this.unwrittenBytes -= notice.sizeBytes + WRITE_BYTES;
      if (this.unwrittenBytes === 0) this.resume?.();
    } else if (notice.kind !== "call") {
      this.isolate.accept(notice);
      this.turns.noteRequest();
    }
  }

  write(stream: Stream, bytes: Uint8Array): void {
    this.post({ kind: "output", stream, bytes: bytes.slice() });
    this.unwrittenBytes += bytes.length + WRITE_BYTES;
    if (this.unwrittenBytes <= MAX_UNWRITTEN_BYTES) return;
    this.turns.pauseUntil(new Promise((resolve) => (this.resume = resolve)));
  }

  /** Once it is stuck it has nothing more to say, until a notice comes. */
  report(): void {
    const { scheduler, heap } = this.vm;
    const isStuck = !this.isRunning || !(scheduler.hasPendingThread || this.turns.isHolding || !this.turns.awaitsMail);
    if (isStuck) this.stopPulse();
    this.post(statusOf(heap, isStuck ? this.notices : undefined));
  }

  stopPulse(): void {
    clearInterval(this.pulse);
    this.pulse = undefined;
  }

  private startPulse(): void {
    this.pulse ??= setInterval(() => this.report(), STATUS_INTERVAL_MS);
  }
}
