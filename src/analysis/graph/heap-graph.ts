// One graph for dumps and for live VMs. Objects are nodes, numbered in the order of the file. Only what every
// analysis needs is in memory, about 10 bytes an object and 4 a reference; values are read from the file on demand.

import type { HeapId, RootKind } from "../../formats/hprof/tags.ts";
import type { HeapClass } from "./heap-class.ts";
import type { ObjectReader } from "./object-reader.ts";
import type { Scratch } from "./scratch.ts";
import type { DumpRuntime, SizeModel } from "./size-model.ts";

/** Every size is a multiple of this, so 32 bits hold sizes up to 32 GiB. */
export const SIZE_UNIT_BYTES = 8;

export interface GraphRoot {
  readonly node: number;
  readonly kind: RootKind;
  /** For a root on a stack: its Thread object, or -1. */
  readonly thread: number;
  /** "com.example.Main.main(Main.java:12)" */
  readonly frame?: string | undefined;
}

/** Nodes from `start` up to the next run's. */
export interface HeapRun {
  readonly start: number;
  readonly heap: HeapId;
}

/** What was wrong with the file. The graph holds all that was sound. */
export interface DumpFlaws {
  isCutShort: boolean;
  hasLaterDump: boolean;
  damagedBytes: number;
  /** References and roots whose object is not in the file. */
  danglingReferences: number;
  /** Objects whose class record, or that of a superclass, is missing. Some of their references are unknown. */
  objectsWithoutClass: number;
}

export interface HeapGraph {
  readonly name: string;
  readonly runtime: DumpRuntime;
  readonly sizes: SizeModel;
  readonly nodeCount: number;
  readonly classes: readonly HeapClass[];
  /** By the node of their Class object. */
  readonly classesByNode: ReadonlyMap<number, HeapClass>;
  readonly classIndices: Uint16Array | Int32Array;
  /** Shallow sizes, in SIZE_UNIT_BYTES. */
  readonly units: Uint32Array;
  /** A node's edges run from its entry to the next node's. */
  readonly firstEdges: Int32Array;
  /** One for each reference that is not null: a node; or -1 if it dangles; or, if it is weak, -2 minus the node. */
  readonly edges: Int32Array;
  /** Every class is a root: Android unloads none that matter, and a path from a static field is the useful one. */
  readonly roots: readonly GraphRoot[];
  readonly heapRuns: readonly HeapRun[];
  readonly flaws: DumpFlaws;
  /** Ids, fields and elements. */
  readonly objects: ObjectReader;
  /** Arrays with two entries more than there are nodes. */
  readonly scratch: Scratch;
}

export const classOf = (graph: HeapGraph, node: number): HeapClass => graph.classes[graph.classIndices[node]];

export const shallowBytesOf = (graph: HeapGraph, node: number): number => graph.units[node] * SIZE_UNIT_BYTES;

/** An edge's node whether it is weak or strong, or -1. */
export const targetOf = (edge: number): number => (edge < -1 ? -2 - edge : edge);

/** "com.example.Photo", or for a Class object "class com.example.Photo". */
export function labelOf(graph: HeapGraph, node: number): string {
  const described = graph.classesByNode.get(node);
  return described === undefined ? classOf(graph, node).name : `class ${described.name}`;
}

/** Visits, in the order of the file, the objects of the classes that `select` gives something for. */
export function forEachInstance<Selection>(
  graph: HeapGraph,
  select: (cls: HeapClass) => Selection | undefined,
  visit: (node: number, selection: Selection) => void,
): void {
  const { classIndices, nodeCount } = graph;
  const selections = graph.classes.map(select);
  if (selections.every((selection) => selection === undefined)) return;
  for (let node = 0; node < nodeCount; node++) {
    const selection = selections[classIndices[node]];
    if (selection !== undefined) visit(node, selection);
  }
}

/** Visits the runs of nodes, each half-open, with the heap that they are in. */
export function forEachRun(graph: HeapGraph, visit: (start: number, end: number, heap: HeapId) => void): void {
  for (const [index, { start, heap }] of graph.heapRuns.entries()) {
    visit(start, graph.heapRuns[index + 1]?.start ?? graph.nodeCount, heap);
  }
}
