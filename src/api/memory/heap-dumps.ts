import { type HeapDumpFormat, writeHeapDump } from "../../analysis/dump/write-dump.ts";
import type { ByteSink } from "../../formats/byte-source.ts";
import type { Ref } from "../../heap/views.ts";
import { streamToFile } from "../../natives/io/posix-natives.ts";
import type { NativeTable } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";

/** A moment at which the heap can be dumped. It passes when the listener returns. */
export interface HeapDumpChance {
  /** "request" is the guest's call of `Debug.dumpHprofData`. */
  readonly reason: "exit" | "out-of-memory" | "request";
  /** The path that the guest named, in its own file tree. It is not to be trusted. */
  readonly guestPath?: string;
  write(sink: ByteSink, format?: HeapDumpFormat): void;
}

export type HeapDumpListener = (chance: HeapDumpChance) => void;

export function offerHeapDump(
  vm: Vm,
  listener: HeapDumpListener | undefined,
  reason: HeapDumpChance["reason"],
  guestPath?: string,
): void {
  listener?.({ reason, guestPath, write: (sink, format) => writeHeapDump(vm, sink, format) });
}

export function heapDumpNatives(listener: HeapDumpListener | undefined): NativeTable {
  return {
    "dexheap.android.HeapDumps.write": (vm, descriptor: number, path: Ref) => {
      offerHeapDump(vm, listener, "request", vm.strings.read(path));
      return streamToFile(vm, descriptor, (sink) => writeHeapDump(vm, sink));
    },
  };
}
