import type { Dominators } from "./dominators.ts";
import { SIZE_UNIT_BYTES } from "./heap-graph.ts";

export interface ClassTotals {
  readonly name: string;
  /** Unreachable ones included. */
  readonly instances: number;
  readonly shallowBytes: number;
  /** What the instances retain, each on its own, with nothing counted twice. */
  readonly retainedBytes: number;
}

/** Totals by class name, those that retain most first. */
export function classHistogram(dominators: Dominators): ClassTotals[] {
  const { graph, preorder, parents, retainedUnits } = dominators;
  const { classIndices, units, scratch } = graph;
  const names = [...new Set(graph.classes.map(({ name }) => name))];
  const rowsByName = new Map(names.map((name, row) => [name, row]));
  const rowsByClass = Int32Array.from(graph.classes, ({ name }) => rowsByName.get(name)!);
  const [instances, shallow, retained] = Array.from({ length: 3 }, () => new Float64Array(names.length));
  for (let node = 0; node < graph.nodeCount; node++) {
    const row = rowsByClass[classIndices[node]];
    instances[row]++;
    shallow[row] += units[node];
  }

  // An instance counts unless another of its class is above it, and `outermost` names that one while it is open.
  const outermost = new Int32Array(names.length).fill(-1);
  const open = scratch.take();
  let depth = 0;
  for (let at = 0; at < preorder.length; at++) {
    const node = preorder[at];
    while (depth > 0 && open[depth - 1] !== parents[node]) {
      const closed = open[--depth];
      if (outermost[rowsByClass[classIndices[closed]]] === closed) outermost[rowsByClass[classIndices[closed]]] = -1;
    }
    open[depth++] = node;
    const row = rowsByClass[classIndices[node]];
    if (outermost[row] >= 0) continue;
    outermost[row] = node;
    retained[row] += retainedUnits[node];
  }
  scratch.give(open);

  return names
    .map((name, row) => ({
      name,
      instances: instances[row],
      shallowBytes: shallow[row] * SIZE_UNIT_BYTES,
      retainedBytes: retained[row] * SIZE_UNIT_BYTES,
    }))
    .filter((totals) => totals.instances > 0)
    .sort((a, b) => b.retainedBytes - a.retainedBytes || b.shallowBytes - a.shallowBytes || (a.name < b.name ? -1 : 1));
}
