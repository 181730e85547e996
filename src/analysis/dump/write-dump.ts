import type { ByteSink } from "../../formats/byte-source.ts";
import type { Vm } from "../../runtime/vm.ts";
import { snapshotOf } from "../graph/snapshot.ts";
import { writeVmHprof } from "../graph/vm-hprof.ts";
import { writeHeapSnapshot } from "./heap-snapshot.ts";

/** Android's hprof, for Android Studio and LeakCanary; standard hprof, for MAT and VisualVM; Chrome's own format. */
export const HEAP_DUMP_FORMATS = ["android", "standard", "heapsnapshot"] as const;
export type HeapDumpFormat = (typeof HEAP_DUMP_FORMATS)[number];

export function writeHeapDump(vm: Vm, sink: ByteSink, format: HeapDumpFormat = "android"): void {
  if (format === "heapsnapshot") writeHeapSnapshot(snapshotOf(vm), sink);
  else writeVmHprof(vm, sink, { dialect: format });
}
