import type { Address, Ref } from "../../heap/views.ts";
import { GuestError, RETRY_LATER } from "../guest-error.ts";
import { ClassRecord, ClassState } from "../layout.ts";
import { type GuestThread, ThreadState } from "../threads/thread.ts";
import type { Vm } from "../vm.ts";
import type { RuntimeClass } from "./class.ts";

interface Attempt {
  readonly owner: GuestThread;
  /** How many the owner had when it began. */
  readonly continuations: number;
  readonly waiters: GuestThread[];
}

/** Class initialisation, as section 5.5 of the JVM specification orders it. */
export class Initializer {
  private readonly attempts = new Map<RuntimeClass, Attempt>();
  /** The roots of what failed initialisers threw. As on ART, it is the cause of every later error. */
  private readonly failureSlots = new Map<RuntimeClass, Address>();
  /** Why a class's initialiser was cut off. Every later use of the class ends the same way. */
  private readonly abandoned = new Map<RuntimeClass, unknown>();

  constructor(private readonly vm: Vm) {}

  /** Returns only if the class is initialised, or is being initialised by this thread. */
  ensure(cls: RuntimeClass): void {
    const { scheduler } = this.vm;
    switch (cls.state) {
      case ClassState.Initialized:
        return;
      case ClassState.Failed:
        if (this.abandoned.has(cls)) throw this.abandoned.get(cls);
        throw new GuestError("java.lang.NoClassDefFoundError", cls.name, this.failureSlots.get(cls));
      case ClassState.Initializing: {
        const attempt = this.attempts.get(cls)!;
        if (attempt.owner === scheduler.current) return;
        attempt.waiters.push(scheduler.current);
        scheduler.block(ThreadState.Blocked);
        throw RETRY_LATER;
      }
      case ClassState.Loaded:
        cls.setWord(ClassRecord.State, ClassState.Initializing);
        this.attempts.set(cls, {
          owner: scheduler.current,
          continuations: scheduler.current.continuations.length,
          waiters: [],
        });
        this.proceed(cls);
    }
  }

  /** The thread is about to lose all but its first `continuations`, and with them some initialisers. */
  abandon(thread: GuestThread, continuations: number, cause: unknown): void {
    for (const [cls, attempt] of this.attempts) {
      if (attempt.owner !== thread || attempt.continuations < continuations) continue;
      this.abandoned.set(cls, cause);
      this.finish(cls, ClassState.Failed);
    }
  }

  /** Runs again from the top each time that a step has needed guest code. */
  private proceed(cls: RuntimeClass): void {
    const { stack, linker } = this.vm;
    const failed = (exception: Ref): void => this.fail(cls, exception);
    stack.awaitIfInterrupted({ returned: () => this.proceed(cls), threw: failed }, () => {
      linker.setStaticValues(cls);
      for (const parent of initializedBefore(cls)) this.ensure(parent);
    });
    const finish = (): void => this.finish(cls, ClassState.Initialized);
    const code = cls.declaredMethod("<clinit>", "()V");
    if (code?.isStatic) stack.callThenRetry(code, [], { returned: finish, threw: failed });
    finish();
  }

  private fail(cls: RuntimeClass, exception: Ref): void {
    const { exceptions, linker } = this.vm;
    const slot = this.vm.roots.allocate(4);
    this.vm.heap.storeRef(slot, exception);
    this.failureSlots.set(cls, slot);
    this.finish(cls, ClassState.Failed);
    if (this.vm.classOf(exception).isSubtypeOf(linker.bootClass("Ljava/lang/Error;")))
      exceptions.throwObject(exception);
    else exceptions.wrap("java.lang.ExceptionInInitializerError", exception);
  }

  private finish(cls: RuntimeClass, state: ClassState): void {
    cls.setWord(ClassRecord.State, state);
    for (const waiter of this.attempts.get(cls)!.waiters) this.vm.scheduler.unblock(waiter);
    this.attempts.delete(cls);
  }
}

export function initializedBefore(cls: RuntimeClass): RuntimeClass[] {
  if (cls.isInterface || !cls.superclass) return [];
  return [cls.superclass, ...cls.interfaces.flatMap(withDefaultMethods)];
}

function withDefaultMethods(type: RuntimeClass): RuntimeClass[] {
  const inherited = type.interfaces.flatMap(withDefaultMethods);
  const isNeeded = !type.isInitialized && type.methods.some((method) => !method.isAbstract && !method.isStatic);
  return isNeeded ? [...inherited, type] : inherited;
}
