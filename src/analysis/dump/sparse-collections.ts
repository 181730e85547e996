// Collections whose array is at least half empty.

import type { Dominators } from "../graph/dominators.ts";
import type { HeapClass } from "../graph/heap-class.ts";
import { classOf, forEachInstance, labelOf } from "../graph/heap-graph.ts";
import { NO_NODE } from "../graph/id-table.ts";

export interface SparseGroup {
  readonly className: string;
  /** The class of the object that holds them, if one does. */
  readonly heldBy: string | undefined;
  count: number;
  /** The part of their arrays that they do not need. */
  wastedBytes: number;
  /** The one that wastes most. */
  node: number;
  mostBytes: number;
}

/** Fields go by the names of OpenJDK, then by those of Android 6 and older. `slots` is what an item needs. */
const COLLECTIONS: readonly { className: string; array: string[]; size: string[]; slots: number }[] = [
  { className: "java.util.ArrayList", array: ["elementData", "array"], size: ["size"], slots: 1 },
  { className: "java.util.Vector", array: ["elementData"], size: ["elementCount"], slots: 1 },
  { className: "java.util.PriorityQueue", array: ["queue", "elements"], size: ["size"], slots: 1 },
  { className: "java.util.ArrayDeque", array: ["elements"], size: [], slots: 1 },
  { className: "java.util.HashMap", array: ["table"], size: ["size"], slots: 4 / 3 },
  { className: "java.util.WeakHashMap", array: ["table", "elementData"], size: ["size", "elementCount"], slots: 4 / 3 },
  { className: "java.util.Hashtable", array: ["table"], size: ["count", "size"], slots: 4 / 3 },
  { className: "java.util.concurrent.ConcurrentHashMap", array: ["table"], size: [], slots: 2 },
  { className: "android.util.ArrayMap", array: ["mArray"], size: ["mSize"], slots: 2 },
  { className: "android.util.ArraySet", array: ["mArray"], size: ["mSize"], slots: 1 },
  { className: "android.util.SparseArray", array: ["mValues"], size: ["mSize"], slots: 1 },
  { className: "android.util.LongSparseArray", array: ["mValues"], size: ["mSize"], slots: 1 },
];

function shapeOf(cls: HeapClass) {
  const known = COLLECTIONS.find(({ className }) => cls.extends(className));
  const fieldAmong = (names: string[]) => cls.fields.findLast(({ name }) => names.includes(name));
  const array = known && fieldAmong(known.array);
  return array && { array: array.name, size: fieldAmong(known.size), slots: known.slots };
}

/** Grouped by class and holder, those that waste most first. */
export function sparseCollections(dominators: Dominators): SparseGroup[] {
  const { graph, parents } = dominators;
  const { objects, firstEdges, scratch } = graph;
  // The arrays are read in a second sweep, so that the file is read in order both times.
  const neededSlots = scratch.take(-1);
  forEachInstance(graph, shapeOf, (node, shape) => {
    const array = objects.follow(node, shape.array);
    // An array that is shared, such as the empty one, is nobody's waste.
    if (array === NO_NODE || parents[array] !== node || !classOf(graph, array).isArray) return;
    const items = shape.size ? Number(objects.valueOf(node, shape.size)) : firstEdges[array + 1] - firstEdges[array];
    neededSlots[array] = Math.ceil(items * shape.slots);
  });
  const groups = new Map<string, SparseGroup>();
  for (let array = 0; array < graph.nodeCount; array++) {
    const needed = neededSlots[array];
    const length = needed < 0 ? 0 : objects.lengthOf(array);
    if (length === 0 || 2 * needed > length) continue;
    const node = parents[array];
    const className = classOf(graph, node).name;
    const heldBy = parents[node] < 0 ? undefined : labelOf(graph, parents[node]);
    const key = `${className} ${heldBy}`;
    const group = groups.get(key) ?? { className, heldBy, count: 0, wastedBytes: 0, node, mostBytes: 0 };
    const wastedBytes = (length - needed) * graph.sizes.referenceBytes;
    if (group.count++ === 0) groups.set(key, group);
    group.wastedBytes += wastedBytes;
    if (wastedBytes > group.mostBytes) [group.node, group.mostBytes] = [node, wastedBytes];
  }
  scratch.give(neededSlots);
  return [...groups.values()].sort((a, b) => b.wastedBytes - a.wastedBytes);
}
