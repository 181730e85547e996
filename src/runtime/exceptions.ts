import { type Address, NULL, type Ref } from "../heap/views.ts";
import type { RuntimeClass } from "./classes/class.ts";
import { descriptorOfBinaryName } from "./classes/names.ts";
import { GuestError, RETRY_LATER } from "./guest-error.ts";
import { FixedCell, Global, Pending } from "./layout.ts";
import { OUT_OF_MEMORY_ERROR } from "./objects.ts";
import { cellOf, isCompiledTag, isDexTag } from "./stack.ts";
import type { Position } from "./tiers.ts";
import type { Vm } from "./vm.ts";

const STACK_OVERFLOW_ERROR = "java.lang.StackOverflowError";
const FALLBACK_MESSAGE = "OutOfMemoryError thrown while trying to throw an exception; no stack trace available";
/** Enough for an error, its message and the deepest stack trace. */
const OVERDRAFT_BYTES = 64 * 1024;

/** Creates the VM's own exceptions, and finds the handlers of all. */
export class Exceptions {
  /** The root of the error that is thrown when no other can be built. */
  fallbackSlot: Address = 0;
  private readonly classesByName = new Map<string, RuntimeClass>();

  constructor(private readonly vm: Vm) {}

  /** Sets an exception in flight. It leaves the innermost frame once the running service has ended. */
  throwObject(exception: Ref): void {
    const { i32 } = this.vm.views;
    i32[Global.Exception >> 2] = exception;
    i32[Global.Pending >> 2] |= Pending.Exception;
    this.vm.debugger?.exceptionRaised();
  }

  /** Arranges for the error's constructor to run, and for the result to be thrown. */
  raise(error: GuestError): void {
    const { scheduler, stack } = this.vm;
    const cls = this.classNamed(error.className);
    const isOutOfMemory = error.className === OUT_OF_MEMORY_ERROR;
    if (isOutOfMemory && scheduler.current.isOutOfMemory) return this.throwFallback();
    if (!cls.isInitialized) {
      stack.awaitIfInterrupted({ returned: () => this.raise(error) }, () => this.vm.ensureInitialized(cls));
    }
    if (isOutOfMemory) this.setOutOfMemory(true);
    const releaseReserve = (): void => {
      if (isOutOfMemory) this.setOutOfMemory(false);
      if (error.className === STACK_OVERFLOW_ERROR) scheduler.setOverflowing(false);
    };
    const ended = (thrown: Ref): void => {
      releaseReserve();
      if (error.causeSlot === undefined || this.vm.classOf(thrown) !== cls) return;
      const slot = thrown + this.classNamed("java.lang.Throwable").field("cause").offset;
      this.vm.heap.storeRef(slot, this.vm.views.loadRef(error.causeSlot));
    };
    try {
      this.construct(cls, "(Ljava/lang/String;)V", this.vm.strings.create(error.message), ended);
    } catch (interruption) {
      releaseReserve();
      if (!isOutOfMemory) throw interruption;
      this.throwFallback();
    }
  }

  /** Throws a new exception whose constructor takes the cause. */
  wrap(className: string, cause: Ref): never {
    const cls = this.classNamed(className);
    const { handles, stack } = this.vm;
    const handle = handles.create(cause);
    const proceed = (): void => this.construct(cls, "(Ljava/lang/Throwable;)V", handles.release(handle), () => {});
    stack.awaitIfInterrupted({ returned: proceed }, () => this.vm.ensureInitialized(cls));
    proceed();
    throw RETRY_LATER;
  }

  overflowStack(): void {
    const { scheduler } = this.vm;
    if (scheduler.current.isOverflowing) return this.throwFallback();
    scheduler.setOverflowing(true);
    scheduler.current.hasOverflowed = true;
    this.raise(
      new GuestError(
        STACK_OVERFLOW_ERROR,
        this.vm.options.stackOverflowMessage?.(scheduler.current.stack.nominalBytes),
      ),
    );
  }

  /** Run once, before the heap can be full. As no constructor runs, the error's stack trace cannot be written. */
  createFallback(): void {
    const { heap, objects, roots, strings } = this.vm;
    const error = objects.newInstance(this.classNamed(OUT_OF_MEMORY_ERROR));
    heap.storeRef(objects.fieldOf(error, "detailMessage"), strings.literal(FALLBACK_MESSAGE));
    this.fallbackSlot = roots.allocate(4);
    heap.storeRef(this.fallbackSlot, error);
  }

  /** Pops frames until one catches the exception in flight, or until frame `stop`, which is the host caller's. */
  findHandler(stop: Address): void {
    if (this.vm.debugger?.interceptsException()) return;
    const { stack, linker, views } = this.vm;
    const cls = this.vm.classOf(views.loadRef(Global.Exception));
    while (stack.top !== stop) {
      const frame = stack.top;
      const tag = stack.tagOf(frame);
      if (isCompiledTag(tag)) {
        stack.top = this.vm.compiledFrames.expand(frame);
      } else if (tag === FixedCell.Await) {
        const { continuation } = stack.popAwait();
        if (continuation.threw) return continuation.threw(this.takeException());
      } else if (tag === FixedCell.Bottom) {
        throw new Error(`The VM's own guest code threw ${this.describe(this.takeException())}`);
      } else {
        const position = isDexTag(tag) ? stack.positionOf(frame) : undefined;
        if (position) this.vm.jit?.exceptionPassed(tag);
        const index = position ? linker.handlerAt(position, cls) : -1;
        if (position && index >= 0) return this.enterHandler({ method: position.method, index });
        stack.top = stack.callerOf(frame);
      }
    }
  }

  /** Its class and message, read without running guest code. */
  describe(exception: Ref): string {
    const { objects, strings, views } = this.vm;
    const message = views.loadRef(objects.fieldOf(exception, "detailMessage"));
    return this.vm.classOf(exception).name + (message === NULL ? "" : `: ${strings.read(message)}`);
  }

  private enterHandler(handler: Position): void {
    const { stack, linker, views, scheduler } = this.vm;
    stack.setTag(stack.top, cellOf(handler));
    const exception = this.takeException();
    if (linker.takesException(handler)) views.i32[Global.Exception >> 2] = exception;
    // A loop can be made of exceptions alone, so this is a loop edge too.
    if (--views.i32[Global.PollBudget >> 2] < 0) scheduler.poll();
  }

  takeException(): Ref {
    const { views } = this.vm;
    const exception = views.loadRef(Global.Exception);
    views.i32[Global.Exception >> 2] = NULL;
    views.i32[Global.Pending >> 2] &= ~Pending.Exception;
    return exception;
  }

  private construct(cls: RuntimeClass, descriptor: string, argument: Ref, ended: (thrown: Ref) => void): void {
    const { handles, objects, stack } = this.vm;
    const [exception, moved] = handles.holding(argument, (current) => [objects.newInstance(cls), current()]);
    const finish = (thrown: Ref): void => {
      ended(thrown);
      this.throwObject(thrown);
    };
    const initializer = cls.method("<init>", descriptor);
    stack.pushCall(initializer, [exception, moved], { returned: finish, threw: finish }, exception);
  }

  private throwFallback(): void {
    this.throwObject(this.vm.views.loadRef(this.fallbackSlot));
  }

  private setOutOfMemory(isOutOfMemory: boolean): void {
    this.vm.scheduler.current.isOutOfMemory = isOutOfMemory;
    this.vm.heap.overdraftBytes += isOutOfMemory ? OVERDRAFT_BYTES : -OVERDRAFT_BYTES;
  }

  private classNamed(name: string): RuntimeClass {
    if (!this.classesByName.has(name))
      this.classesByName.set(name, this.vm.linker.bootClass(descriptorOfBinaryName(name)));
    return this.classesByName.get(name)!;
  }
}
