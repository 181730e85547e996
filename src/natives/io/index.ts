import { arrayBytes } from "../../heap/shape.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { ObjectLayout } from "../../runtime/layout.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import { fillRandomly } from "./files/guest-files.ts";
import { arrayRange, nonNull } from "./guest-bytes.ts";
import { POSIX_NATIVES } from "./posix-natives.ts";
import { RESOURCE_NATIVES } from "./resource-natives.ts";
import { CHECKSUM_NATIVES } from "./zip/checksum-natives.ts";

/** Files, resources, checksums, entropy and the memory of direct buffers. */
export const IO_NATIVES: NativeTable = {
  ...POSIX_NATIVES,
  ...RESOURCE_NATIVES,
  ...CHECKSUM_NATIVES,
  "dexheap.io.PinnedBytes.allocate": (vm, length: number) => {
    if (length < 0) throw new GuestError("java.lang.NegativeArraySizeException", String(length));
    const { record, baseBytes } = vm.linker.bootClass("[B");
    return vm.objects.orOutOfMemory(vm.heap.allocatePinned(record, arrayBytes(0, length, baseBytes), length));
  },
  "dexheap.io.PinnedBytes.addressOf": (_vm, pinned: Ref) => BigInt(nonNull(pinned) + ObjectLayout.Data),
  // The guest's streams are never a terminal. Updates of JDK 17 ask that by one name or the other.
  "java.io.Console.istty": () => false,
  "java.io.Console.ttyStatus": () => 0,
  "java.io.Console.encoding": () => NULL,
  "java.io.ObjectStreamClass.hasStaticInitializer": (vm, mirror: Ref) =>
    vm.classOfMirror(nonNull(mirror)).declaredMethod("<clinit>") !== undefined,
  "sun.security.provider.NativePRNG.fill": (vm, bytes: Ref, length: number) =>
    fillRandomly(vm.host, arrayRange(vm, bytes, 0, length)),
};
