import type { Ref } from "../../heap/views.ts";
import { GuestError, RETRY_LATER } from "../guest-error.ts";
import { Global, LockWord, ObjectLayout } from "../layout.ts";
import type { Vm } from "../vm.ts";
import { stableHashOf } from "./stable-hashes.ts";
import { type GuestThread, ThreadState } from "./thread.ts";

/** What does not fit a lock word. It exists only while it is owned or awaited, so the collector need not know it. */
interface Monitor {
  ownerId: number;
  depth: number;
  hash: number;
  readonly entrants: GuestThread[];
  readonly waiters: GuestThread[];
}

const NO_OWNER = 0;
const SPARE = 0;
const HASH_MASK = 0x0fff_ffff;

/** The slow paths of locking, `wait` and `notify`, and the identity hash, which shares the lock word. */
export class Monitors {
  /** The state of the xorshift generator of identity hashes. */
  hashSeed = 0x2545_f491;
  /** The spare has no entry: whatever needs more than its owner and hash moves it to another index. */
  private readonly inflated: (Monitor | undefined)[] = [undefined];
  private readonly freeIndices: number[] = [];

  constructor(private readonly vm: Vm) {}

  /** If this answers false the thread is blocked, and must try again when it wakes. */
  tryEnter(object: Ref, times = 1): boolean {
    const { scheduler } = this.vm;
    const monitor = this.inflate(object);
    if (monitor.ownerId !== NO_OWNER && monitor.ownerId !== scheduler.current.id) {
      monitor.entrants.push(scheduler.current);
      scheduler.block(ThreadState.Blocked);
      return false;
    }
    monitor.ownerId = scheduler.current.id;
    monitor.depth += times;
    return true;
  }

  /** False if the current thread is not the owner. */
  tryExit(object: Ref): boolean {
    if (!this.holds(object)) return false;
    const monitor = this.inflate(object);
    if (--monitor.depth === 0) this.release(object, monitor);
    return true;
  }

  holds(object: Ref): boolean {
    return this.ownerIdOf(object) === this.vm.scheduler.current.id;
  }

  /** 0 if it is not locked. */
  ownerIdOf(object: Ref): number {
    const word = this.wordOf(object);
    const state = word & LockWord.StateMask;
    if (state === LockWord.Thin) return (word & LockWord.OwnerMask) >> LockWord.PayloadShift;
    if (state === LockWord.Hashed) return NO_OWNER;
    const index = word >>> LockWord.PayloadShift;
    if (index !== SPARE) return this.inflated[index]!.ownerId;
    return this.vm.views.i32[Global.SpareMonitorOwner >> 2] >> LockWord.PayloadShift;
  }

  /**
   * For a native, which is abandoned and runs again when the wait has ended. So it returns only once the thread owns
   * the monitor again, and the native must do nothing before calling it.
   */
  wait(object: Ref, timeoutMs: number = Number.POSITIVE_INFINITY): void {
    const { scheduler } = this.vm;
    const thread = scheduler.current;
    if (thread.depthBeforeWait === 0) {
      const monitor = this.owned(object, "wait");
      monitor.waiters.push(thread);
      thread.depthBeforeWait = monitor.depth;
      this.release(object, monitor);
      scheduler.park(timeoutMs, ThreadState.Waiting);
      throw RETRY_LATER;
    }
    const { waiters } = this.inflate(object);
    if (waiters.includes(thread)) waiters.splice(waiters.indexOf(thread), 1);
    if (!this.tryEnter(object, thread.depthBeforeWait)) throw RETRY_LATER;
    thread.depthBeforeWait = 0;
  }

  notify(object: Ref, all: boolean): void {
    if (this.holds(object) && (this.wordOf(object) & LockWord.StateMask) === LockWord.Thin) return;
    const { waiters } = this.owned(object, all ? "notifyAll" : "notify");
    for (let waiter = waiters.shift(); waiter; waiter = waiters.shift()) {
      // One that has timed out or been interrupted must not use up the notification.
      if (waiter.state !== ThreadState.Waiting) continue;
      this.vm.scheduler.wake(waiter);
      if (!all) return;
    }
  }

  identityHash(object: Ref): number {
    const word = this.wordOf(object);
    const known = this.hashIn(word);
    if (known !== 0) return known;
    const hash = stableHashOf(this.vm, object) ?? this.nextHash();
    if ((word & ~LockWord.StringFlags) === 0) return this.setWord(object, LockWord.Hashed, hash);
    this.inflate(object).hash = hash;
    return hash;
  }

  /** The identity hash that goes with a lock word, or 0 if none has been asked for. */
  hashIn(word: number): number {
    const state = word & LockWord.StateMask;
    const payload = word >>> LockWord.PayloadShift;
    if (state !== LockWord.Inflated) return state === LockWord.Hashed ? payload : 0;
    if (payload !== SPARE) return this.inflated[payload]!.hash;
    return this.vm.views.i32[Global.SpareMonitorWord >> 2] >>> LockWord.PayloadShift;
  }

  private owned(object: Ref, action: string): Monitor {
    if (this.holds(object)) return this.inflate(object);
    throw new GuestError("java.lang.IllegalMonitorStateException", `object not locked by thread before ${action}()`);
  }

  private release(object: Ref, monitor: Monitor): void {
    monitor.ownerId = NO_OWNER;
    monitor.depth = 0;
    const next = monitor.entrants.shift();
    if (next) this.vm.scheduler.unblock(next);
    if (monitor.entrants.length > 0 || monitor.waiters.length > 0) return;
    const index = this.wordOf(object) >>> LockWord.PayloadShift;
    this.inflated[index] = undefined;
    this.freeIndices.push(index);
    this.setWord(object, monitor.hash === 0 ? LockWord.Thin : LockWord.Hashed, monitor.hash);
  }

  private inflate(object: Ref): Monitor {
    const word = this.wordOf(object);
    const state = word & LockWord.StateMask;
    const index = word >>> LockWord.PayloadShift;
    if (state === LockWord.Inflated && index !== SPARE) return this.inflated[index]!;
    const ownerId = this.ownerIdOf(object);
    if (state === LockWord.Inflated) this.vm.views.i32[Global.SpareMonitorOwner >> 2] = NO_OWNER;
    const monitor: Monitor = {
      ownerId,
      depth: ownerId === NO_OWNER ? 0 : (word >>> LockWord.DepthShift) + 1,
      hash: this.hashIn(word),
      entrants: [],
      waiters: [],
    };
    this.inflated[this.setWord(object, LockWord.Inflated, this.freeIndices.pop() ?? this.inflated.length)] = monitor;
    return monitor;
  }

  private nextHash(): number {
    let seed = this.hashSeed;
    seed ^= seed << 13;
    seed ^= seed >>> 17;
    seed ^= seed << 5;
    this.hashSeed = seed;
    return seed & HASH_MASK || this.nextHash();
  }

  private wordOf(object: Ref): number {
    return this.vm.views.i32[(object + ObjectLayout.Lock) >> 2];
  }

  private setWord(object: Ref, state: LockWord, payload: number): number {
    const flags = this.wordOf(object) & LockWord.StringFlags;
    this.vm.views.i32[(object + ObjectLayout.Lock) >> 2] = (payload << LockWord.PayloadShift) | state | flags;
    return payload;
  }
}
