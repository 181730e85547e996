// `dexheap/heap`: the VM's heap without the VM. docs/heap-module.md and docs/collectors.md are its guides.

// Heaps to allocate in.
export { InputError } from "../../formats/errors.ts";
// Parts for a collector of one's own.
export type { GcEvent, GcReason } from "../../heap/binding.ts";
export type {
  Barrier,
  CollectionRequest,
  CollectionResult,
  Collector,
  CollectorContext,
  CollectorDefinition,
  CollectorTraits,
  Placement,
} from "../../heap/collectors/collector.ts";
export { COLLECTORS, type CollectorName } from "../../heap/collectors/index.ts";
export { ConformanceError } from "../../heap/conformance/check.ts";
export { type ConformanceCheck, type ConformanceOptions, conformanceSuite } from "../../heap/conformance/suite.ts";
export type { LeakedCycle } from "../../heap/counting/cycles.ts";
export { LARGE_OBJECT_BYTES, PAGE_BYTES } from "../../heap/layout.ts";
export { forEachSlot, sizeOf } from "../../heap/shape.ts";
export { AllocationSpace } from "../../heap/spaces/allocation-space.ts";
export { LargeObjectSpace } from "../../heap/spaces/large-object-space.ts";
export { isMarked } from "../../heap/spaces/mark-bitmap.ts";
export { MarkSweepSpace, PinnedSpace } from "../../heap/spaces/mark-sweep-space.ts";
export { Nursery } from "../../heap/spaces/nursery.ts";
export type { Space } from "../../heap/spaces/space.ts";
export { Evacuator } from "../../heap/tracing/evacuator.ts";
export { compactSpace, traceHeap } from "../../heap/tracing/full-trace.ts";
export { Marker } from "../../heap/tracing/marker.ts";
export { HeapCorruptionError } from "../../heap/verifier.ts";
export { type Address, NULL, type Ref } from "../../heap/views.ts";
export { ArcHeap } from "./arc/arc-heap.ts";
export type { ArcClass, ArcClassDefinition, ArcFields, ArcFieldType } from "./arc/classes.ts";
export type { ArcObject } from "./arc/object.ts";
export type { AutoreleasePool } from "./arc/pools.ts";
export { HeapError, type HeapErrorName } from "./errors.ts";
export type { Handle, WeakHandle } from "./handle.ts";
export type { ArrayLayout, Fields, FieldType, Layout } from "./layouts.ts";
export { type HeapStatistics, ManagedHeap, type ManagedHeapOptions } from "./managed-heap.ts";
