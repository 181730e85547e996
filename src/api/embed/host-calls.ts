// Calls from TypeScript into the guest. A call is frames pushed on a blocked thread, which blocks again when they have
// returned. TypeScript therefore runs only while every guest thread is unwound, and may do anything, even call again.
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import { writeBackMounts } from "../../natives/io/posix-natives.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Continuation } from "../../runtime/guest-error.ts";
import { Frame, Global } from "../../runtime/layout.ts";
import type { Value } from "../../runtime/natives.ts";
import { type GuestThread, ThreadState } from "../../runtime/threads/thread.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";
import { GuestExit } from "./errors.ts";

/** How long an asynchronous call keeps the event loop waiting. */
const TURN_MS = 20;

export class Call implements Continuation {
  isDone = false;
  hasThrown = false;
  /** The result or the exception. A reference is given as a new handle, or 0 for null. */
  value: Value = 0;
  /** Set if the call was cut off while another was being waited for. */
  failure: unknown;
  readonly base: Address;
  readonly continuations: number;

  constructor(
    private readonly vm: Vm,
    readonly thread: GuestThread,
    private readonly resultKind: string,
  ) {
    this.base = thread.top;
    this.continuations = thread.continuations.length;
  }

  returned(): void {
    const { resultKind, vm } = this;
    const value = resultKind === "V" ? 0 : vm.values.read(resultKind, Global.Result);
    this.finish(resultKind === "L" && value !== NULL ? vm.handles.create(value as Ref) : value);
  }

  threw(exception: Ref): void {
    this.hasThrown = true;
    this.finish(this.vm.handles.create(exception));
  }

  private finish(value: Value): void {
    this.value = value;
    this.isDone = true;
    this.vm.scheduler.block(ThreadState.Blocked);
    this.vm.scheduler.pause();
  }
}

export class HostCalls {
  /** The thread that calls run on: the guest's main thread, or the one that reached the running task. */
  private thread: GuestThread;
  private readonly main: GuestThread;
  /** Outermost first. */
  private readonly active: Call[] = [];
  private readonly tasks: (() => void)[] = [];
  private runningTasks = 0;

  /** The frame under a blocked thread's calls. A monitor that a cut-off call was waiting for may still wake it. */
  private readonly idle: Continuation = {
    returned: () => {
      this.blockCurrent();
      this.vm.scheduler.pause();
    },
  };

  constructor(private readonly vm: Vm) {
    const options = { stackBytes: vm.options.stackBytes, isDaemon: false, afterwards: this.idle };
    this.main = this.thread = vm.scheduler.spawn(vm.guestEntry("start"), [], options);
    while (this.main.state === ThreadState.Runnable) vm.scheduler.runUntilIdle();
  }

  /** How many tasks are on the host's stack. */
  get depth(): number {
    return this.runningTasks;
  }

  /** `pose` is what a stack trace shows as the caller. */
  begin(method: RuntimeMethod, args: readonly Value[], pose?: Position): Call {
    const call = this.open(method.proto.shorty[0], pose);
    call.thread.top = this.vm.stack.writeCall(call.thread.top, method, args);
    if (method.isStatic && !method.owner.isInitialized) this.initializeFirst(call.thread, method.owner);
    return call;
  }

  /** `service` runs as the VM's own do: it may throw a GuestError, and runs again if it needed guest code. */
  beginService(service: () => void, resultKind = "V"): Call {
    const call = this.open(resultKind, undefined);
    this.runFirst(call.thread, service);
    return call;
  }

  /** Makes a blocked thread run `service` before it goes on. */
  runFirst(thread: GuestThread, service: () => void): void {
    thread.top = this.vm.stack.writeAwait(thread, thread.top, { returned: service }, NULL);
  }

  /** Turns a body that may be abandoned for guest code into a service that tries it until it gets through. */
  retrying(body: () => void): () => void {
    const service = (): void => this.vm.stack.awaitIfInterrupted({ returned: service }, body);
    return service;
  }

  finish(call: Call): void {
    try {
      while (!this.advance(call)) {
        const idleMs = this.vm.scheduler.idleMs();
        if (idleMs > 0) this.vm.host.sleepSync(idleMs);
      }
    } catch (error) {
      this.cutOff(call, error);
      throw error;
    } finally {
      this.close();
    }
  }

  async finishLater(call: Call, signal: AbortSignal | undefined): Promise<void> {
    const { scheduler, host } = this.vm;
    let turnEndMs = host.now() + TURN_MS;
    const endTurnIfDue = (): void => {
      if (host.now() >= turnEndMs) scheduler.pause();
    };
    scheduler.sliceWatchers.add(endTurnIfDue);
    try {
      while (!this.advance(call)) {
        const idleMs = scheduler.idleMs();
        if (idleMs <= 0 && host.now() < turnEndMs && !scheduler.attendant) continue;
        await (scheduler.attendant?.attend(idleMs) ?? host.sleep(Math.min(idleMs, TURN_MS)));
        signal?.throwIfAborted();
        turnEndMs = host.now() + TURN_MS;
      }
    } catch (error) {
      this.cutOff(call, error);
      throw error;
    } finally {
      scheduler.sliceWatchers.delete(endTurnIfDue);
      this.close();
    }
  }

  /** From a service: stops the running thread for `task`, which may call the guest on it. Then it runs `resume`. */
  defer(task: () => () => void): void {
    const { scheduler, stack } = this.vm;
    const thread = scheduler.current;
    const [base, continuations] = [stack.top, thread.continuations.length];
    this.blockCurrent();
    scheduler.pause();
    this.tasks.push(() => {
      const outer = this.thread;
      this.thread = thread;
      this.runningTasks++;
      try {
        const resume = task();
        scheduler.cutBack(thread, base, continuations);
        this.runFirst(thread, resume);
        scheduler.unblock(thread);
      } catch (error) {
        this.interrupt(thread, error);
        throw error;
      } finally {
        this.runningTasks--;
        this.thread = outer;
      }
    });
  }

  /** Runs `task` when the scheduler next returns: at the latest, as the running call ends. */
  soon(task: () => void): void {
    this.tasks.push(() => {
      this.runningTasks++;
      try {
        task();
      } finally {
        this.runningTasks--;
      }
    });
  }

  private open(resultKind: string, pose: Position | undefined): Call {
    const { vm, thread } = this;
    if (vm.scheduler.exitCode !== undefined) throw new GuestExit(vm.scheduler.exitCode);
    if (this.active.length === 0) vm.scheduler.limits.restart();
    else if (this.runningTasks === 0) throw new Error("The VM is busy: await its asynchronous call first.");
    const call = new Call(vm, thread, resultKind);
    thread.top = vm.stack.writeAwait(thread, thread.top, call, NULL, pose);
    this.active.push(call);
    vm.scheduler.unblock(thread);
    return call;
  }

  private close(): void {
    this.active.pop();
    if (this.active.length === 0) writeBackMounts(this.vm);
  }

  private initializeFirst(thread: GuestThread, cls: RuntimeClass): void {
    this.runFirst(
      thread,
      this.retrying(() => this.vm.ensureInitialized(cls)),
    );
  }

  private advance(call: Call): boolean {
    const { scheduler } = this.vm;
    if (call.failure === undefined && !call.isDone) scheduler.runUntilIdle();
    while (this.tasks.length > 0) this.tasks.shift()!();
    if (call.failure !== undefined) throw call.failure;
    if (scheduler.exitCode !== undefined) throw new GuestExit(scheduler.exitCode);
    return call.isDone;
  }

  private blockCurrent(): void {
    const { scheduler, stack } = this.vm;
    stack.top = stack.writeAwait(scheduler.current, stack.top, this.idle, NULL);
    scheduler.block(ThreadState.Blocked);
  }

  /** No guest handler may see a gap or a limit, so the call's frames are dropped rather than unwound. */
  private cutOff(call: Call, error: unknown): void {
    const interrupted = this.vm.scheduler.recover();
    if (interrupted && interrupted !== call.thread) this.interrupt(interrupted, error);
    this.dropFrames(call.thread, call.base, call.continuations, error);
  }

  /** The thread cannot go on. That ends the innermost call on it or, if there is none, the thread. */
  private interrupt(thread: GuestThread, error: unknown): void {
    const call = this.active.findLast((each) => each.thread === thread);
    if (call) {
      call.failure = error;
      this.dropFrames(thread, call.base, call.continuations, error);
    } else {
      this.dropFrames(thread, thread.stack.base - Frame.Registers, 0, error);
      this.vm.scheduler.unblock(thread);
    }
  }

  private dropFrames(thread: GuestThread, frame: Address, continuations: number, error: unknown): void {
    this.vm.initializer.abandon(thread, continuations, error);
    this.vm.scheduler.cutBack(thread, frame, continuations);
  }
}
