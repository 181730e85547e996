import { type Dominators, ROOT } from "./dominators.ts";
import { labelOf } from "./heap-graph.ts";
import type { RootPaths } from "./root-paths.ts";

/** A descendant that retains this much of an object's bytes is the real holder. */
const PASSED_ON_SHARE = 0.8;

export interface Holder {
  readonly node: number;
  readonly className: string;
  readonly retainedBytes: number;
  readonly path: string[];
}

/**
 * The objects that retain most, none of them inside another. Each is where its memory fans out: the list's array, not
 * the objects that lead to it, which its path names. A class is never one; what its static fields hold can be.
 */
export function largestHolders(dominators: Dominators, paths: RootPaths, count: number): Holder[] {
  const { graph, preorder, parents, retainedUnits } = dominators;
  const isClass = (node: number): boolean => graph.classesByNode.has(node);
  const unitsAt = (at: number): number => retainedUnits[preorder[at]];
  const tops: number[] = [];
  let topClass = ROOT;
  for (let at = 0; at < preorder.length; at++) {
    const node = preorder[at];
    if (parents[node] !== ROOT && parents[node] !== topClass) continue;
    if (isClass(node)) topClass = node;
    else keepLargest(tops, at, count, unitsAt);
  }
  const holders = tops.map((top) => {
    let node = preorder[top];
    const outside = parents[node];
    const enoughUnits = PASSED_ON_SHARE * retainedUnits[node];
    for (let at = top + 1; at < preorder.length; at++) {
      const child = preorder[at];
      if (parents[child] === outside || parents[child] === ROOT) break;
      if (parents[child] !== node || retainedUnits[child] < enoughUnits) continue;
      // A linked list is held by its head.
      if (graph.classIndices[child] === graph.classIndices[node]) break;
      node = child;
    }
    return {
      node,
      className: labelOf(graph, node),
      retainedBytes: dominators.retainedBytes(node),
      path: paths.to(node),
    };
  });
  return holders.sort((a, b) => b.retainedBytes - a.retainedBytes);
}

/** Adds `item` to a list that is sorted by falling weight and holds at most `count`. Earlier items win ties. */
export function keepLargest<Item>(list: Item[], item: Item, count: number, weightOf: (item: Item) => number): void {
  const weight = weightOf(item);
  let at = list.length;
  while (at > 0 && weightOf(list[at - 1]) < weight) at--;
  if (at === count) return;
  list.splice(at, 0, item);
  if (list.length > count) list.pop();
}
