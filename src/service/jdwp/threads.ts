import { NULL, type Ref } from "../../heap/views.ts";
import type { GuestThread } from "../../runtime/threads/thread.ts";
import type { Vm } from "../../runtime/vm.ts";
import { ErrorCode, refuse } from "./protocol.ts";

/** Counts a client's suspensions. A suspended thread may be woken as usual, but is detained when its turn comes. */
export class Threads {
  /** Stops every thread, whatever its count. */
  private isFrozen = false;
  /** The count of each thread that has none of its own, those yet to start included. */
  private sharedCount = 0;
  private readonly counts = new Map<GuestThread, number>();
  private readonly detained = new Set<GuestThread>();

  constructor(private readonly vm: Vm) {}

  /** The thread that is in a service now, if any. */
  get running(): GuestThread | undefined {
    const { current } = this.vm.scheduler;
    return current?.top === 0 ? current : undefined;
  }

  get isAnySuspended(): boolean {
    return this.all().some((thread) => this.countOf(thread) > 0);
  }

  /** Those that have a Thread object. */
  all(): GuestThread[] {
    return [...this.vm.scheduler.threads.values()].filter((thread) => this.objectOf(thread) !== NULL);
  }

  objectOf(thread: GuestThread): Ref {
    return this.vm.handles.get(thread.object);
  }

  /** Undefined if the Thread has not started, or has ended. */
  find(object: Ref): GuestThread | undefined {
    return this.all().find((thread) => this.objectOf(thread) === object);
  }

  suspended(object: Ref): GuestThread {
    const thread = this.find(object) ?? refuse(ErrorCode.InvalidThread);
    return this.countOf(thread) > 0 ? thread : refuse(ErrorCode.ThreadNotSuspended);
  }

  countOf(thread: GuestThread): number {
    return this.counts.get(thread) ?? this.sharedCount;
  }

  /** Without a thread: all of them. */
  suspend(thread?: GuestThread): void {
    this.add(1, thread);
    if (this.running) this.vm.scheduler.interrupt();
  }

  resume(thread?: GuestThread): void {
    this.add(-1, thread);
    this.readmit();
  }

  freeze(isFrozen: boolean): void {
    this.isFrozen = isFrozen;
    this.readmit();
  }

  releaseAll(): void {
    this.counts.clear();
    this.sharedCount = 0;
    this.freeze(false);
  }

  detains(thread: GuestThread): boolean {
    if (this.mayRun(thread)) return false;
    this.detained.add(thread);
    return true;
  }

  forget(thread: GuestThread): void {
    this.counts.delete(thread);
  }

  private mayRun(thread: GuestThread): boolean {
    return !this.isFrozen && this.countOf(thread) === 0;
  }

  private add(change: number, thread: GuestThread | undefined): void {
    for (const each of thread ? [thread] : this.counts.keys())
      this.counts.set(each, Math.max(0, this.countOf(each) + change));
    if (!thread) this.sharedCount = Math.max(0, this.sharedCount + change);
  }

  private readmit(): void {
    for (const thread of this.detained) {
      if (this.mayRun(thread) && this.detained.delete(thread)) this.vm.scheduler.readmit(thread);
    }
  }
}
