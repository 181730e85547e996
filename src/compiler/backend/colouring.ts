import type { Graph, Node } from "../ir/graph.ts";
import type { Liveness } from "./liveness.ts";

/**
 * Numbers the chosen values so that two that are live at once differ, with as few numbers as it can. Going through
 * SSA in dominator order and always taking the lowest free number is optimal. Returns how many it used.
 */
export function colour(
  graph: Graph,
  liveness: Liveness,
  isChosen: (value: Node) => boolean,
  colours: Int32Array,
): number {
  const isTaken: boolean[] = [];
  const define = (value: Node): void => {
    if (!isChosen(value)) return;
    const free = isTaken.indexOf(false);
    colours[value.id] = free < 0 ? isTaken.length : free;
    isTaken[colours[value.id]] = true;
  };
  const mark = (value: Node, taken: boolean): void => {
    if (isChosen(value)) isTaken[colours[value.id]] = taken;
  };
  for (const block of graph.blocks) {
    isTaken.fill(false);
    for (const value of liveness.liveIn[block.order]) mark(value, true);
    block.phis.forEach(define);
    for (const node of block.nodes) {
      // The result gets its number first, since the exits of a call read the node's state after it is set.
      define(node);
      for (const value of liveness.lastUses.get(node) ?? []) mark(value, false);
    }
  }
  return isTaken.length;
}
