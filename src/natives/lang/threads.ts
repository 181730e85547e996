import type { Ref } from "../../heap/views.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import { ThreadState } from "../../runtime/threads/thread.ts";
import type { Vm } from "../../runtime/vm.ts";

/** The ordinals of java.lang.Thread.State. */
const enum GuestState {
  Runnable = 1,
  Blocked = 2,
  Waiting = 3,
  TimedWaiting = 4,
}

function stateOrdinal(vm: Vm, id: number): GuestState {
  const thread = vm.scheduler.threads.get(id)!;
  if (thread.state === ThreadState.Runnable) return GuestState.Runnable;
  if (thread.state === ThreadState.Blocked) return GuestState.Blocked;
  return Number.isFinite(thread.wakeAtMs) ? GuestState.TimedWaiting : GuestState.Waiting;
}

function wake({ scheduler }: Vm, id: number): boolean {
  const thread = scheduler.threads.get(id);
  if (!thread || thread.state === ThreadState.Runnable || thread.state === ThreadState.Blocked) return false;
  scheduler.wake(thread);
  return true;
}

export const THREAD_NATIVES: NativeTable = {
  "java.lang.Thread.yield": (vm) => vm.scheduler.yield(),

  "dexheap.vm.Threads.bindCurrent": ({ scheduler }, thread: Ref) => {
    scheduler.attach(thread);
    return scheduler.current.id;
  },
  "dexheap.vm.Threads.spawn": (vm, thread: Ref, stackBytes: number, isDaemon: number) =>
    vm.scheduler.start(thread, stackBytes, isDaemon !== 0).id,
  "dexheap.vm.Threads.awaitUserThreads": (vm) => vm.scheduler.awaitNonDaemons(),
  "dexheap.vm.Threads.addOverdraft": ({ heap }, bytes: number) => {
    heap.overdraftBytes += bytes;
  },
  "dexheap.vm.Threads.block": (vm, timeoutMs: number) => vm.scheduler.park(timeoutMs),
  "dexheap.vm.Threads.wake": wake,
  "dexheap.vm.Threads.waitOn": (vm, monitor: Ref, timeoutMs: number) => vm.monitors.wait(monitor, timeoutMs),
  "dexheap.vm.Threads.notifyWaiters": (vm, monitor: Ref, all: number) => vm.monitors.notify(monitor, all !== 0),
  "dexheap.vm.Threads.holds": (vm, monitor: Ref) => vm.monitors.holds(monitor),
  "dexheap.vm.Threads.stateOrdinal": stateOrdinal,
};
