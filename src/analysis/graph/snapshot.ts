import { collectBytes, sourceOfBytes } from "../../formats/byte-source.ts";
import type { Mapping } from "../../formats/r8-mapping.ts";
import type { Ref } from "../../heap/views.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { HeapGraph } from "./heap-graph.ts";
import { NO_NODE } from "./id-table.ts";
import { readGraph } from "./read-graph.ts";
import { writeVmHprof } from "./vm-hprof.ts";

/** Enough for names and the start of any text. */
const MAX_COPIED_ARRAY_BYTES = 1024;

/**
 * The graph of what a VM can reach now. It neither allocates in the guest nor collects, and stays valid while the VM
 * runs on. It goes by way of hprof, so a live heap and its dump cannot disagree. `only` keeps it to those objects.
 */
export function snapshotOf(vm: Vm, mapping?: Mapping, only?: ReadonlySet<Ref>): HeapGraph {
  const options = { dialect: "android", maxArrayBytes: MAX_COPIED_ARRAY_BYTES, only } as const;
  return readGraph(
    sourceOfBytes(
      "heap",
      collectBytes((sink) => writeVmHprof(vm, sink, options)),
    ),
    mapping,
  );
}

/** The node of the object that had this address when the snapshot was taken, or -1. */
export function nodeAt({ nodeCount, objects }: HeapGraph, object: Ref): number {
  for (let node = 0; node < nodeCount; node++) if (objects.idOf(node) === object) return node;
  return NO_NODE;
}
