// The natives of dexheap.android.Frames, behind Choreographer, Looper and Trace.
import { InputError } from "../formats/errors.ts";
import type { Ref } from "../heap/views.ts";
import type { NativeTable } from "../runtime/natives.ts";

/** Hears of the guest's frames and of its calls of `android.os.Trace`. Threads are given by their ids in the VM. */
export interface FrameListener {
  beginFrame(thread: number, lateMs: number): void;
  endFrame(thread: number): void;
  beginSection(thread: number, name: string): void;
  endSection(thread: number): void;
  beginAsyncSection(name: string, cookie: number): void;
  endAsyncSection(name: string, cookie: number): void;
  setCounter(name: string, value: number): void;
}

export const DEFAULT_REFRESH_RATE_HZ = 60;
/** Loopers count in milliseconds, which is too coarse for a faster display. */
const MAX_REFRESH_RATE_HZ = 240;
const NANOS_PER_MILLI = 1e6;

export function frameIntervalMsOf(refreshRateHz: number = DEFAULT_REFRESH_RATE_HZ): number {
  if (refreshRateHz >= 1 && refreshRateHz <= MAX_REFRESH_RATE_HZ) return 1000 / refreshRateHz;
  throw new InputError("bad-refresh-rate", {
    problem: `A display cannot refresh at ${refreshRateHz} Hz.`,
    remedy: `Give a rate from 1 to ${MAX_REFRESH_RATE_HZ}, such as 60 or 120.`,
  });
}

export function frameNatives(intervalMs: number, listener: FrameListener | undefined): NativeTable {
  return {
    "dexheap.android.Frames.intervalNanos": () => Math.round(intervalMs * NANOS_PER_MILLI),
    "dexheap.android.Frames.begin": (vm, lateNanos: number) =>
      listener?.beginFrame(vm.scheduler.current.id, lateNanos / NANOS_PER_MILLI),
    "dexheap.android.Frames.end": (vm) => listener?.endFrame(vm.scheduler.current.id),
    "dexheap.android.Frames.offerIdleTime": (vm, ms: number) => vm.scheduler.idleTime.offer(Math.min(ms, intervalMs)),

    "dexheap.android.Frames.isRecording": () => listener !== undefined,
    "dexheap.android.Frames.beginSection": (vm, name: Ref) =>
      listener?.beginSection(vm.scheduler.current.id, vm.strings.read(name)),
    "dexheap.android.Frames.endSection": (vm) => listener?.endSection(vm.scheduler.current.id),
    "dexheap.android.Frames.markAsyncSection": (vm, name: Ref, cookie: number, begins: number) =>
      listener?.[begins ? "beginAsyncSection" : "endAsyncSection"](vm.strings.read(name), cookie),
    "dexheap.android.Frames.setCounter": (vm, name: Ref, value: number) =>
      listener?.setCounter(vm.strings.read(name), value),
  };
}
