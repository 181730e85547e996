import { type FrameListener, frameIntervalMsOf } from "../../android/frame-natives.ts";
import { InputError } from "../../formats/errors.ts";
import type { Pause } from "../../heap/binding.ts";
import type { VmOptions } from "../../runtime/vm.ts";
import type { CounterValue, FrameSpan, PauseSpan, Section, Span, Timeline } from "./timeline.ts";

/** Over an hour of frames at 60 Hz. It bounds what a guest can make the host keep. */
export const MAX_TIMELINE_ENTRIES = 500_000;

type Open<Entry extends Span> = Omit<Entry, "endMs">;

/** Give it to one run or VM as the option `timeline`, and read `timeline` during or after the run. */
export class TimelineRecorder implements FrameListener {
  private hasStarted = false;
  private originMs = 0;
  private zeroMs = performance.now();
  private frameIntervalMs = frameIntervalMsOf();
  private entriesLeft = MAX_TIMELINE_ENTRIES;
  private stoppedMs: number | undefined;
  private idleSinceMs: number | undefined;

  private readonly frames: FrameSpan[] = [];
  private readonly pauses: PauseSpan[] = [];
  private readonly idleGaps: Span[] = [];
  private readonly sections: Section[] = [];
  private readonly counters: CounterValue[] = [];
  private readonly openFrames = new Map<number, Open<FrameSpan>>();
  /** A stack for each thread, and for each name and cookie. */
  private readonly openSections = new Map<number | string, Open<Section>[]>();

  /** `onFrame` is called as each frame ends, on the guest's time. It must not call the guest. */
  constructor(private readonly listener: { readonly onFrame?: (frame: FrameSpan) => void } = {}) {}

  /** What is still going on is shown as ending now. */
  get timeline(): Timeline {
    const { originMs, frameIntervalMs, idleSinceMs, nowMs: endMs } = this;
    const closed = <Entry>(entry: Entry): Entry & { endMs: number } => ({ ...entry, endMs });
    return {
      originMs,
      durationMs: endMs,
      frameIntervalMs,
      frames: this.frames.concat([...this.openFrames.values()].map(closed)),
      pauses: [...this.pauses],
      idleGaps: this.idleGaps.concat(idleSinceMs === undefined ? [] : { startMs: idleSinceMs, endMs }),
      sections: this.sections.concat([...this.openSections.values()].flat().map(closed)),
      counters: [...this.counters],
      isTruncated: this.entriesLeft < 0,
    };
  }

  /** @internal Returns the VM's options that feed it. `onPause` is another listener, which still hears. */
  start(
    hostNowMs: number,
    frameIntervalMs: number,
    onPause: VmOptions["onPause"],
  ): Pick<VmOptions, "onPause" | "onIdle"> {
    if (this.hasStarted) {
      throw new InputError("recorder-in-use", {
        problem: "This TimelineRecorder already has a VM.",
        remedy: "Give each run or VM a new one. A command that runs a program many times takes none.",
      });
    }
    this.hasStarted = true;
    this.zeroMs = performance.now();
    this.originMs = hostNowMs;
    this.frameIntervalMs = frameIntervalMs;
    return {
      onIdle: (isIdle) => this.setIdle(isIdle),
      onPause: (pause) => {
        this.addPause(pause);
        onPause?.(pause);
      },
    };
  }

  /** Ends the recording. A run does so when its program ends. */
  stop(): void {
    this.stoppedMs = this.nowMs;
  }

  /** @internal */
  beginFrame(thread: number, lateMs: number): void {
    const startMs = this.nowMs;
    if (this.takeEntry()) this.openFrames.set(thread, { dueMs: Math.max(0, startMs - lateMs), startMs });
  }

  /** @internal */
  endFrame(thread: number): void {
    const frame = this.openFrames.get(thread);
    if (!frame) return;
    this.openFrames.delete(thread);
    this.frames.push({ ...frame, endMs: this.nowMs });
    this.listener.onFrame?.(this.frames.at(-1)!);
  }

  /** @internal */
  beginSection(thread: number, name: string): void {
    this.open(thread, { name, thread, startMs: this.nowMs });
  }

  /** @internal */
  endSection(thread: number): void {
    this.close(thread);
  }

  /** @internal */
  beginAsyncSection(name: string, cookie: number): void {
    this.open(`${cookie} ${name}`, { name, thread: undefined, startMs: this.nowMs });
  }

  /** @internal */
  endAsyncSection(name: string, cookie: number): void {
    this.close(`${cookie} ${name}`);
  }

  /** @internal */
  setCounter(name: string, value: number): void {
    if (this.takeEntry()) this.counters.push({ name, atMs: this.nowMs, value });
  }

  private get nowMs(): number {
    return this.stoppedMs ?? performance.now() - this.zeroMs;
  }

  private addPause({ job, startMs: clockMs, pauseMs, usedBytesBefore, usedBytes }: Pause): void {
    const startMs = clockMs - this.zeroMs;
    if (this.takeEntry()) this.pauses.push({ startMs, endMs: startMs + pauseMs, job, usedBytesBefore, usedBytes });
  }

  private setIdle(isIdle: boolean): void {
    const { idleSinceMs, nowMs } = this;
    if (idleSinceMs !== undefined) this.idleGaps.push({ startMs: idleSinceMs, endMs: nowMs });
    this.idleSinceMs = isIdle && this.takeEntry() ? nowMs : undefined;
  }

  private takeEntry(): boolean {
    if (this.stoppedMs === undefined && --this.entriesLeft < 0) this.stop();
    return this.stoppedMs === undefined;
  }

  private open(key: number | string, section: Open<Section>): void {
    if (!this.takeEntry()) return;
    if (this.openSections.get(key)?.push(section) === undefined) this.openSections.set(key, [section]);
  }

  private close(key: number | string): void {
    const stack = this.openSections.get(key);
    if (!stack) return;
    const { name, thread, startMs } = stack.pop()!;
    this.sections.push({ name, thread, startMs, endMs: this.nowMs });
    if (stack.length === 0) this.openSections.delete(key);
  }
}
