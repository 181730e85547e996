import { type Address, NULL, type Ref } from "../../heap/views.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { Vm } from "../../runtime/vm.ts";

// Reflection can call a private native with any arguments, so the checks that its Java callers make are repeated.

export function nonNull(ref: Ref): Ref {
  if (ref === NULL) throw new GuestError("java.lang.NullPointerException");
  return ref;
}

export const textOf = (vm: Vm, string: Ref): string => vm.strings.read(nonNull(string));

/** Part of a byte[], valid until the next allocation. */
export function arrayRange(vm: Vm, array: Ref, offset: number, length: number): Uint8Array<ArrayBuffer> {
  return range(vm.objects.bytesOf(nonNull(array)), offset, length);
}

/** Part of a direct buffer. */
export function addressRange(vm: Vm, address: bigint, length: number): Uint8Array<ArrayBuffer> {
  return range(vm.views.u8, Number(address), length);
}

function range(bytes: Uint8Array<ArrayBuffer>, offset: Address, length: number): Uint8Array<ArrayBuffer> {
  if (offset < 0 || length < 0 || offset + length > bytes.length) {
    const message = `length=${bytes.length}; regionStart=${offset}; regionLength=${length}`;
    throw new GuestError("java.lang.ArrayIndexOutOfBoundsException", message);
  }
  return bytes.subarray(offset, offset + length);
}
