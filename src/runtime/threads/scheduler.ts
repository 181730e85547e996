import { LimitError } from "../../formats/errors.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeMethod } from "../classes/members.ts";
import { type Continuation, GuestError, RETRY_LATER } from "../guest-error.ts";
import { FixedCell, Global, LockWord, Pending, STACK_WINDOW_BYTES } from "../layout.ts";
import type { Value } from "../natives.ts";
import type { Vm } from "../vm.ts";
import type { Attendant } from "./attendant.ts";
import { FrameBudget, type StackUse } from "./frame-budget.ts";
import { IdleTime } from "./idle-time.ts";
import { Limits } from "./limits.ts";
import { OVERFLOW_RESERVE_BYTES, type StackPool, THREAD_STACK_BYTES } from "./stack-pool.ts";
import { GuestThread, ThreadState } from "./thread.ts";
import { FOREVER, Timers } from "./timers.ts";

/** Calls and loop iterations in a time slice. */
export const DEFAULT_SWITCH_INTERVAL = 100_000;
/** A call polls up to three times on its way into compiled code, and must get there within one slice. */
export const MIN_SWITCH_INTERVAL = 8;
export const MAIN_STACK_BYTES = 8 << 20;

export interface ThreadOptions {
  /** The Thread object, if there is one yet. */
  readonly object?: Ref;
  readonly stackBytes?: number;
  readonly isDaemon: boolean;
  /** Runs on the thread, as a service, once its entry has returned. */
  readonly afterwards?: Continuation;
}

/**
 * Green threads, in round robin. A thread leaves the processor only by unwinding, after which its guest stack is all
 * there is of it. Time slices are counted in calls and loop iterations, so no clock decides the order of a run.
 */
export class Scheduler {
  /** By id. */
  readonly threads = new Map<number, GuestThread>();
  current!: GuestThread;
  exitCode: number | undefined;
  readonly limits: Limits;
  readonly timers: Timers;
  readonly idleTime: IdleTime;
  /** Called whenever a time slice ends. They may `pause`. */
  readonly sliceWatchers = new Set<() => void>();
  attendant: Attendant | undefined;

  private readonly words: Int32Array;
  private readonly frameBudget: FrameBudget | undefined;
  private readonly ready: GuestThread[] = [];
  private readonly freeIds: number[] = [];
  private mustSwitch = true;
  /** What `Global.PollBudget` was last set to. Without a meter, that is a whole time slice. */
  private budget: number;
  private sliceSteps = 0;
  private isPausing = false;
  /** Whether the thread that has just been suspended goes on as if it had not been. */
  private keepsTurn = false;
  private hostWork: Promise<unknown> | undefined;
  private awaitingLastThread: GuestThread | undefined;

  constructor(
    private readonly vm: Vm,
    private readonly stacks: StackPool,
  ) {
    this.words = vm.views.i32;
    this.budget = vm.options.switchInterval;
    this.limits = new Limits(vm.host, vm.options);
    this.timers = new Timers(vm);
    this.idleTime = new IdleTime(vm);
    this.frameBudget = vm.options.frameCosts && new FrameBudget(vm, vm.options.frameCosts);
  }

  /** Makes a thread that will call `entry`. It first runs when the current one gives way. */
  spawn(entry: RuntimeMethod, args: readonly Value[], options: ThreadOptions): GuestThread {
    const { handles, stack } = this.vm;
    const stackBytes = options.stackBytes || THREAD_STACK_BYTES;
    const memory = this.stacks.take(stackBytes);
    if (!memory) {
      throw new GuestError(
        "java.lang.OutOfMemoryError",
        `pthread_create (${Math.floor(stackBytes / 1024)}KB stack) failed: Try again`,
      );
    }
    const id = this.freeIds.pop() ?? this.threads.size + 1;
    const thread = new GuestThread(
      id,
      handles.create(options.object ?? NULL),
      handles.create(NULL),
      memory,
      options.isDaemon,
    );
    const bottom = stack.writeFrame(memory.base, FixedCell.Bottom, 0, 0);
    const caller = options.afterwards ? stack.writeAwait(thread, bottom, options.afterwards, NULL) : bottom;
    thread.top = stack.writeCall(caller, entry, args);
    this.threads.set(id, thread);
    this.ready.push(thread);
    return thread;
  }

  /** Starts a guest Thread, in `Vm.runThread`. */
  start(object: Ref, stackBytes: number, isDaemon: boolean): GuestThread {
    const size = stackBytes > 0 ? THREAD_STACK_BYTES + stackBytes : 0;
    this.limits.checkThreads(this.threads.size + 1);
    const thread = this.spawn(this.vm.guestEntry("runThread"), [object], { object, stackBytes: size, isDaemon });
    thread.requestedStackBytes = Math.max(0, stackBytes);
    return thread;
  }

  /** Gives the running thread its Thread object. */
  attach(object: Ref): void {
    this.vm.handles.set(this.current.object, object);
    this.words[Global.CurrentThread >> 2] = object;
  }

  /** Stops the current thread, once the running service or native has ended, until `wake` or the timeout. */
  park(timeoutMs: number = FOREVER, state: ThreadState = ThreadState.Parked): void {
    this.block(state);
    this.timers.set(this.current, timeoutMs);
  }

  /** Ends a wait, sleep or park. It has no effect on a thread in any other state. */
  wake(thread: GuestThread): void {
    if (thread.state !== ThreadState.Blocked) this.unblock(thread);
  }

  block(state: ThreadState): void {
    this.current.state = state;
    this.requestSwitch();
  }

  unblock(thread: GuestThread): void {
    if (thread.state === ThreadState.Runnable || thread.state === ThreadState.Terminated) return;
    thread.state = ThreadState.Runnable;
    this.timers.cancel(thread);
    // The running thread joins the queue when it is suspended.
    if (thread.top !== 0) this.ready.push(thread);
  }

  /** Wakes the threads whose time has come. */
  hasReadyThread(): boolean {
    this.timers.wakeDueThreads();
    return this.ready.length > 0;
  }

  /** Whether another thread is ready, or will be once time has passed. */
  get hasPendingThread(): boolean {
    return this.ready.length > 0 || this.timers.hasTimedThread;
  }

  yield(): void {
    // A limit is reported once the thread has unwound, so that the VM can still be used afterwards.
    if (this.hasReadyThread() || this.limits.exceeded() || this.timers.isCollectionDue) this.requestSwitch();
  }

  /** Makes `runUntilIdle` return as soon as the running thread has unwound. */
  pause(): void {
    this.isPausing = true;
    this.requestSwitch();
  }

  /** As `pause`, but the running thread keeps its turn, so that the order of the run stays the same. */
  interrupt(): void {
    const isMidTurn = !this.mustSwitch || this.keepsTurn;
    this.pause();
    this.keepsTurn = isMidTurn;
  }

  /** Gives back a thread that the attendant has detained. */
  readmit(thread: GuestThread): void {
    this.ready.push(thread);
  }

  /** After an error has been thrown through the running thread's host frames, if one was running. */
  recover(): GuestThread | undefined {
    if (this.current?.top !== 0) return undefined;
    this.words[Global.Pending >> 2] = 0;
    this.words[Global.Exception >> 2] = NULL;
    this.mustSwitch = true;
    this.suspend(this.current);
    return this.current;
  }

  /** Drops the frames above `frame` from a thread that is not running, and blocks it. No handler runs. */
  cutBack(thread: GuestThread, frame: Address, continuations: number): void {
    if (this.ready.includes(thread)) this.ready.splice(this.ready.indexOf(thread), 1);
    this.timers.cancel(thread);
    thread.state = ThreadState.Blocked;
    thread.top = frame;
    thread.continuations.length = continuations;
    thread.isThrowing = thread.isOverflowing = false;
    thread.depthBeforeWait = 0;
  }

  /** Blocks the current thread until no other thread but daemons is left. */
  awaitNonDaemons(): void {
    if (this.countNonDaemons() <= (this.current.isDaemon ? 0 : 1)) return;
    this.awaitingLastThread = this.current;
    this.block(ThreadState.Blocked);
  }

  /** Abandons the running native, and pauses the whole VM. Once `work` has settled, the native runs again. */
  awaitHost(work: Promise<unknown>): never {
    this.hostWork = work;
    this.requestUnwind();
    throw RETRY_LATER;
  }

  /** Ends the run, and every thread with it. */
  exit(code: number): void {
    this.exitCode = code;
    this.requestSwitch();
  }

  /** The current thread has returned to its outermost frame. */
  terminate(): void {
    const { current, awaitingLastThread: waiter } = this;
    this.block(ThreadState.Terminated);
    this.threads.delete(current.id);
    this.freeIds.push(current.id);
    this.stacks.release(current.stack);
    if (waiter && this.countNonDaemons() === (waiter.isDaemon ? 0 : 1)) this.unblock(waiter);
  }

  /** The time slice has run out. */
  poll(): void {
    const { pacer, options, meter } = this.vm;
    meter?.polled();
    if (meter && this.refillBudget() < options.switchInterval) return;
    this.endSlice();
    if (this.frameBudget) this.setOverflowing(this.current.isOverflowing);
    if (!pacer || pacer.isSpinning(options.switchInterval) || this.limits.exceeded()) this.yield();
  }

  /** Makes every host frame return. The same thread then goes on, unless something has asked for a switch. */
  requestUnwind(): void {
    this.words[Global.Pending >> 2] |= Pending.Unwind;
  }

  /** Lets the stack grow by a window from `frame`. Sound only while the host stack is, or is about to be, empty. */
  openWindow(frame: Address): void {
    this.words[Global.StackLimit >> 2] = Math.max(this.words[Global.HardStackLimit >> 2], frame - STACK_WINDOW_BYTES);
  }

  setOverflowing(isOverflowing: boolean): void {
    this.current.isOverflowing = isOverflowing;
    const { stack } = this.current;
    const usualLimit = this.frameBudget?.firstLimit(this.current) ?? stack.limit;
    const limit = isOverflowing ? stack.limit - OVERFLOW_RESERVE_BYTES : usualLimit;
    this.words[Global.HardStackLimit >> 2] = limit;
    this.words[Global.StackLimit >> 2] = Math.max(limit, this.words[Global.StackLimit >> 2]);
  }

  /** For a frame that would pass the hard limit: moves that limit if it was only a checkpoint, and says whether. */
  extendStack(wanted: Address): boolean {
    const limit = this.current.isOverflowing ? undefined : this.frameBudget?.nextLimit(this.current, wanted);
    if (limit !== undefined) this.words[Global.HardStackLimit >> 2] = limit;
    return limit !== undefined;
  }

  async run(): Promise<number> {
    this.limits.restart();
    this.timers.scheduleCollection();
    for (this.runUntilIdle(); this.exitCode === undefined && this.countNonDaemons() > 0; this.runUntilIdle()) {
      const endWait = this.vm.meter?.begin("(idle)");
      const idleMs = this.hostWork ? 0 : this.idleMs();
      await (this.hostWork ?? this.attendant?.attend(idleMs) ?? (idleMs > 0 && this.vm.host.sleep(idleMs)));
      this.hostWork = undefined;
      endWait?.();
    }
    return this.exitCode ?? 0;
  }

  /** Lends idle time to the collector, and says how long to sleep then. A virtual clock is put forward instead. */
  idleMs(): number {
    if (this.ready.length > 0) return 0;
    const { timers, limits, vm } = this;
    const mayBeWoken = this.attendant?.isHolding || this.attendant?.awaitsMail;
    if (!timers.hasTimedThread && mayBeWoken) return limits.deadlineMs - vm.host.now();
    if (!timers.mayWakeThread) throw new LimitError("The program can never end: all its threads are waiting for ever.");
    vm.pacer?.skipTo(timers.nextMs);
    const sleepMs = vm.pacer ? 0 : this.idleTime.spend(Math.min(timers.nextMs, limits.deadlineMs));
    // A collection may have woken the reference daemons.
    return this.ready.length > 0 ? 0 : sleepMs;
  }

  /** Runs threads until none is ready, or only daemons are left. */
  runUntilIdle(): void {
    for (this.isPausing = false; this.exitCode === undefined && !this.hostWork && !this.isPausing; ) {
      if (this.mustSwitch) {
        const exceeded = this.limits.exceeded();
        if (exceeded) throw exceeded;
        this.timers.collectIfDue();
        const isNewTurn = !this.keepsTurn;
        this.keepsTurn = false;
        if (isNewTurn) this.timers.wakeDueThreads();
        const next = this.ready.shift();
        if (!next) return;
        if (this.attendant?.detains(next)) continue;
        this.activate(next);
        if (isNewTurn) this.vm.pacer?.beginSlice();
      }
      this.words[Global.Pending >> 2] &= ~Pending.Unwind;
      this.openWindow(this.vm.stack.top);
      this.vm.interpreter.resume();
      if (!this.mustSwitch) continue;
      this.suspend(this.current);
      if (this.current.state === ThreadState.Terminated && this.countNonDaemons() === 0) return;
    }
  }

  /** The innermost frame of any live thread. */
  topOf(thread: GuestThread): Address {
    return thread.top === 0 ? this.vm.stack.top : thread.top;
  }

  stackUseOf(thread: GuestThread): StackUse {
    const { base, limit } = thread.stack;
    return this.frameBudget?.useOf(thread) ?? { usedBytes: base - this.topOf(thread), limitBytes: base - limit };
  }

  visitRoots(visit: (slot: Address) => void): void {
    visit(Global.Exception);
    visit(Global.CurrentThread);
    for (const thread of this.threads.values()) this.vm.stack.visitRoots(this.topOf(thread), visit);
  }

  private requestSwitch(): void {
    this.mustSwitch = true;
    this.keepsTurn = false;
    this.requestUnwind();
  }

  private activate(thread: GuestThread): void {
    const { words, vm } = this;
    this.current = thread;
    this.mustSwitch = false;
    this.timers.hasRunSinceCollection = true;
    this.idleTime.end();
    vm.stack.top = thread.top;
    thread.top = 0;
    words[Global.Pending >> 2] = thread.isThrowing ? Pending.Exception : 0;
    words[Global.Exception >> 2] = vm.handles.get(thread.exception);
    vm.handles.set(thread.exception, NULL);
    vm.views.i64[Global.Result >> 3] = thread.result;
    if (thread.resultHandle) words[Global.Result >> 2] = vm.handles.release(thread.resultHandle);
    thread.resultHandle = undefined;
    words[Global.CurrentThread >> 2] = vm.handles.get(thread.object);
    words[Global.LockOwner >> 2] = thread.id << LockWord.PayloadShift;
    words[Global.PollBudget >> 2] = this.budget;
    this.setOverflowing(thread.isOverflowing);
  }

  private suspend(thread: GuestThread): void {
    const { words, vm } = this;
    this.endSlice();
    thread.top = vm.stack.top;
    thread.isThrowing = (words[Global.Pending >> 2] & Pending.Exception) !== 0;
    vm.handles.set(thread.exception, vm.views.loadRef(Global.Exception));
    thread.result = vm.views.i64[Global.Result >> 3];
    const isReturning = !thread.isThrowing && vm.stack.tagOf(thread.top) === FixedCell.Finish;
    if (isReturning && vm.stack.methodOf(thread.top).proto.shorty[0] === "L") {
      thread.resultHandle = vm.handles.create(vm.views.loadRef(Global.Result));
    }
    words[Global.Exception >> 2] = NULL;
    words[Global.CurrentThread >> 2] = NULL;
    if (thread.state === ThreadState.Runnable) this.ready[this.keepsTurn ? "unshift" : "push"](thread);
    if (thread.state !== ThreadState.Terminated) return;
    vm.handles.release(thread.object);
    vm.handles.release(thread.exception);
  }

  private endSlice(): void {
    this.limits.stepsLeft -= this.refillBudget();
    this.sliceSteps = 0;
    for (const watcher of this.sliceWatchers) watcher();
  }

  /** Returns the steps of the time slice so far. */
  private refillBudget(): number {
    const { meter, options } = this.vm;
    this.sliceSteps += this.budget - this.words[Global.PollBudget >> 2];
    this.budget = Math.min(options.switchInterval, meter?.stepsToNextPoll() ?? FOREVER);
    this.words[Global.PollBudget >> 2] = this.budget;
    return this.sliceSteps;
  }

  private countNonDaemons(): number {
    let count = 0;
    for (const thread of this.threads.values()) count += thread.isDaemon ? 0 : 1;
    return count;
  }
}
