import type { Graph, Node } from "../ir/graph.ts";
import type { Liveness } from "./liveness.ts";

/**
 * Numbers values so that two of one kind that are live at once differ, with as few numbers as it can. Going through
 * SSA in dominator order and always taking the lowest free number is optimal. Returns how many each kind used.
 */
export function colour<Kind>(
  graph: Graph,
  liveness: Liveness,
  kindOf: (value: Node) => Kind | undefined,
  colours: Int32Array,
): Map<Kind, number> {
  const takenByKind = new Map<Kind, boolean[]>();
  /** By value: the list of its kind. */
  const takenOf = new Array<boolean[] | undefined>(graph.nodeCount).fill(undefined);
  const define = (value: Node): void => {
    const kind = kindOf(value);
    if (kind === undefined) return;
    const isTaken = takenByKind.get(kind) ?? takenByKind.set(kind, []).get(kind)!;
    const free = isTaken.indexOf(false);
    colours[value.id] = free < 0 ? isTaken.length : free;
    isTaken[colours[value.id]] = true;
    takenOf[value.id] = isTaken;
  };
  const mark = (values: readonly Node[] | undefined, taken: boolean): void => {
    for (let i = 0; values !== undefined && i < values.length; i++) {
      const isTaken = takenOf[values[i].id];
      if (isTaken) isTaken[colours[values[i].id]] = taken;
    }
  };
  for (const block of graph.blocks) {
    for (const isTaken of takenByKind.values()) isTaken.fill(false);
    mark(liveness.liveIn[block.order], true);
    block.phis.forEach(define);
    for (const node of block.nodes) {
      // The result gets its number first, since the exits of a call read the node's state after it is set.
      define(node);
      mark(liveness.lastUses.get(node), false);
    }
  }
  return new Map([...takenByKind].map(([kind, isTaken]) => [kind, isTaken.length]));
}
