// The TypeScript half of the operations that Wasm code cannot finish alone. emit/helpers.ts declares the other.
import { UnsupportedError } from "../formats/errors.ts";
import { type Address, NULL, type Ref } from "../heap/views.ts";
import { cacheAnswer } from "./classes/dispatch-cache.ts";
import { errorOfFault, Fault } from "./faults.ts";
import { GuestError, RETRY_LATER } from "./guest-error.ts";
import { Subtype } from "./layout.ts";
import { isCompiledTag } from "./stack.ts";
import type { GuestThread } from "./threads/thread.ts";
import type { Vm } from "./vm.ts";

export type Service = (frame: Address, a: number, b: number, c: number) => void;

/**
 * Wraps a service that may throw into the guest or call it. Afterwards `Global.StackTop` is the frame to resume,
 * which runs the cell in its tag. So a service that leaves the stack alone has its instruction run again.
 */
export function guestService(vm: Vm, body: Service): Service {
  return (frame, a, b, c) => {
    vm.stack.top = frame;
    try {
      body(frame, a, b, c);
    } catch (interruption) {
      deliver(vm, interruption);
    }
    vm.debugger?.serviceEnded();
  };
}

function deliver(vm: Vm, interruption: unknown): void {
  if (interruption === RETRY_LATER) return;
  if (interruption instanceof UnsupportedError) interruption.caller ??= describeCaller(vm);
  else if (interruption instanceof Error) interruption.stack += describeGuestStack(vm);
  if (!(interruption instanceof GuestError)) throw interruption;
  try {
    vm.exceptions.raise(interruption);
  } catch (another) {
    deliver(vm, another);
  }
}

/** For reports of our own bugs. */
function describeGuestStack({ stack, linker }: Vm): string {
  const lines = stack
    .capture(40)
    .map((position) => `\n    in ${position.method.qualifiedName}:${linker.lineAt(position)}`);
  return lines.join("");
}

/** The user's innermost method, since that is the one that they can change. */
function describeCaller(vm: Vm): string | undefined {
  const positions = vm.stack.capture();
  return (positions.find(({ method }) => !method.owner.loader.isBoot) ?? positions[0])?.method.toString();
}

/** What the loop that resumes frames calls, whether it is the interpreter's or a release build's. */
export function frameServices(vm: Vm) {
  const { stack } = vm;
  return {
    callNative: guestService(vm, (frame) => vm.natives.call(frame)),
    findHandler: guestService(vm, (_frame, stop) => vm.exceptions.findHandler(stop)),
    expand(frame: Address): void {
      stack.top = vm.compiledFrames.expand(frame);
    },
    continue: guestService(vm, () => {
      const { continuation, held } = stack.popAwait();
      continuation.returned(held);
    }),
    exit: guestService(vm, () => vm.scheduler.terminate()),
  };
}

/** The imports that `addHelpers` declares. Those without a frame cannot collect, throw or block. */
export function runtimeServices(vm: Vm) {
  const { linker, monitors, stack, metadata } = vm;
  // Compiled code hands a failed allocation to the interpreter. A second try would make the tiers fail at different points.
  let refused: GuestThread | undefined;
  const mayAllocate = (frame: Address): boolean => {
    stack.top = frame;
    const isRepeat = refused === vm.scheduler.current;
    refused = undefined;
    return !isRepeat && !vm.pacer?.interruptsAllocation();
  };
  const noteResult = (object: Ref): Ref => {
    if (object === NULL && isCompiledTag(stack.tagOf(stack.top))) refused = vm.scheduler.current;
    return object;
  };
  return {
    allocate: (frame: Address, record: Address, length: number): Ref =>
      mayAllocate(frame) ? noteResult(vm.objects.tryAllocate(linker.classAt(record), length)) : NULL,
    allocateString: (frame: Address, byteLength: number, flags: number): Ref =>
      mayAllocate(frame) ? noteResult(vm.strings.tryAllocate(byteLength, flags)) : NULL,
    enterMonitor(frame: Address, object: Ref): boolean {
      stack.top = frame;
      return monitors.tryEnter(object);
    },
    exitMonitor: (object: Ref): boolean => monitors.tryExit(object),
    identityHash: (object: Ref): number => monitors.identityHash(object),
    // Reading the virtual clock may switch threads, which only a native can do.
    readClock(isWallClock: number, into: Address): void {
      vm.views.f64[into >> 3] = vm.pacer ? Number.NaN : isWallClock ? vm.wallClockMs() : vm.now();
    },
    rememberRange: (start: Address, bytes: number): void => vm.heap.rememberRange(start, bytes),
    remainder: (dividend: number, divisor: number): number => dividend % divisor,
    cacheSubtype(record: Address, target: Address): number {
      const cls = linker.classAt(record);
      return cacheAnswer(cls, target, cls.isSubtypeOf(linker.classAt(target)) ? Subtype.Yes : Subtype.No, metadata);
    },
    cacheImplementation(record: Address, method: Address): Address {
      const cls = linker.classAt(record);
      try {
        return cacheAnswer(cls, method, linker.selectMethod(cls, linker.methodAt(method)).record, metadata);
      } catch (error) {
        if (error instanceof GuestError) return 0;
        throw error;
      }
    },
    fault: guestService(vm, (_frame, fault: Fault, first, second) => {
      if (fault === Fault.Thrown) vm.exceptions.throwObject(first as Ref);
      else if (fault === Fault.OutOfMemory && vm.pacer?.takeSwitch()) vm.scheduler.yield();
      else vm.exceptions.raise(errorOfFault(vm, fault, first, second));
    }),
  };
}
