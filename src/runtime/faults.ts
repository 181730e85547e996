import type { Address } from "../heap/views.ts";
import { typeNameOf } from "./classes/names.ts";
import { GuestError } from "./guest-error.ts";
import type { Vm } from "./vm.ts";

/** The checks that emitted code can fail. Each comment names the two facts that go with it. */
export const enum Fault {
  NullPointer,
  /** The length and the index. */
  ArrayIndex,
  DivideByZero,
  /** The length. */
  NegativeArraySize,
  /** The records of the object's class and of the wanted one. */
  ClassCast,
  /** The records of the value's class and of the array's. */
  ArrayStore,
  IllegalMonitorState,
  OutOfMemory,
  /** The records of the receiver's class and of the interface method. */
  Dispatch,
  /** The exception. It is no failed check, but a `throw` that a debugger must see. */
  Thrown,
}

/** The exception for a fault at the innermost frame's instruction, with ART's message. */
export function errorOfFault(vm: Vm, fault: Exclude<Fault, Fault.Thrown>, first: number, second: number): GuestError {
  const { linker, stack } = vm;
  const nameOf = (record: Address): string => {
    const cls = linker.classAt(record);
    return cls.isArray ? typeNameOf(cls.descriptor) : cls.name;
  };
  switch (fault) {
    case Fault.NullPointer:
      return new GuestError(
        "java.lang.NullPointerException",
        linker.describeNullAccess(stack.positionsOf(stack.top)[0]),
      );
    case Fault.ArrayIndex:
      return new GuestError("java.lang.ArrayIndexOutOfBoundsException", `length=${first}; index=${second}`);
    case Fault.DivideByZero:
      return new GuestError("java.lang.ArithmeticException", "divide by zero");
    case Fault.NegativeArraySize:
      return new GuestError("java.lang.NegativeArraySizeException", String(first));
    case Fault.ClassCast:
      return new GuestError("java.lang.ClassCastException", `${nameOf(first)} cannot be cast to ${nameOf(second)}`);
    case Fault.ArrayStore:
      return new GuestError(
        "java.lang.ArrayStoreException",
        `${nameOf(first)} cannot be stored in an array of type ${nameOf(second)}`,
      );
    case Fault.IllegalMonitorState:
      return new GuestError("java.lang.IllegalMonitorStateException", "unlock of unowned monitor");
    case Fault.OutOfMemory:
      vm.referenceDaemons.retryAfterFinalizers();
      return vm.objects.outOfMemory();
    case Fault.Dispatch:
      linker.selectMethod(linker.classAt(first), linker.methodAt(second));
      throw new Error("A dispatch that failed has since succeeded.");
  }
}
