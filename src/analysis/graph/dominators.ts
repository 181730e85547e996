// Semi-NCA (Georgiadis, 2005), without recursion, in five arrays of one word an object.
//
// Work is done on depth-first numbers, where 1 is a virtual root above all real ones and 0 means unreachable. An edge
// from a lower number to a higher one is folded into its target's semidominator as it is met, so only the rest, which
// are few in a heap, need a list of predecessors.

import { type HeapGraph, SIZE_UNIT_BYTES } from "./heap-graph.ts";

/** The parent of an object that no single other object holds. */
export const ROOT = -1;
/** The parent of an object that no strong path reaches. */
export const UNREACHABLE = -2;

export class Dominators {
  /** Each node's immediate dominator: the nearest object through which every strong path to it passes. */
  readonly parents: Int32Array;
  /** In SIZE_UNIT_BYTES. Zero for an unreachable node. */
  readonly retainedUnits: Uint32Array;
  readonly reachableBytes: number;
  /** The reachable nodes in a preorder of the dominator tree, so each subtree is one stretch. */
  readonly preorder: Int32Array;

  constructor(readonly graph: HeapGraph) {
    const { scratch, units } = graph;
    const [numbers, nodes, parents, semis, spare] = Array.from({ length: 5 }, () => scratch.take());
    const count = search(graph, numbers, nodes, parents, semis, spare);
    const predecessors = listLaterPredecessors(graph, numbers, count, spare.fill(0));
    findSemidominators(count, parents, semis, predecessors, spare, numbers);
    findDominators(count, parents, semis, numbers);

    const retained = new Uint32Array(numbers.buffer, 0, numbers.length).fill(0);
    const byNode = semis.fill(UNREACHABLE);
    const sizes = spare.fill(1);
    let reachableUnits = 0;
    for (let number = count; number > 1; number--) {
      const node = nodes[number];
      const parent = parents[number];
      retained[node] += units[node];
      sizes[parent] += sizes[number];
      byNode[node] = parent === 1 ? ROOT : nodes[parent];
      if (parent === 1) reachableUnits += retained[node];
      else retained[nodes[parent]] += retained[node];
    }
    this.preorder = arrangeInPreorder(count, nodes, parents, sizes).subarray(0, count - 1);
    this.parents = byNode;
    this.retainedUnits = retained;
    this.reachableBytes = reachableUnits * SIZE_UNIT_BYTES;
    scratch.give(nodes, parents);
  }

  /** What would be freed with the object. */
  retainedBytes(node: number): number {
    return this.retainedUnits[node] * SIZE_UNIT_BYTES;
  }

  isReachable(node: number): boolean {
    return this.parents[node] !== UNREACHABLE;
  }
}

/** Returns the highest number given. */
function search(
  { edges, firstEdges, roots }: HeapGraph,
  numbers: Int32Array,
  nodes: Int32Array,
  parents: Int32Array,
  semis: Int32Array,
  resumeEdges: Int32Array,
): number {
  let count = 1;
  for (const root of roots) {
    if (numbers[root.node] !== 0) {
      semis[numbers[root.node]] = 1;
      continue;
    }
    let current = ++count;
    numbers[root.node] = current;
    nodes[current] = root.node;
    parents[current] = semis[current] = 1;
    let edge = firstEdges[root.node];
    let end = firstEdges[root.node + 1];
    while (current !== 1) {
      if (edge === end) {
        current = parents[current];
        edge = resumeEdges[current];
        end = firstEdges[nodes[current] + 1];
        continue;
      }
      const target = edges[edge++];
      if (target < 0) continue;
      const number = numbers[target];
      if (number === 0) {
        resumeEdges[current] = edge;
        numbers[target] = ++count;
        nodes[count] = target;
        parents[count] = semis[count] = current;
        current = count;
        edge = firstEdges[target];
        end = firstEdges[target + 1];
      } else if (current < semis[number]) {
        semis[number] = current;
      }
    }
  }
  return count;
}

/** Each number's predecessors that have a higher number, grouped. `starts` gets where each group begins. */
function listLaterPredecessors(graph: HeapGraph, numbers: Int32Array, count: number, starts: Int32Array): Int32Array {
  const { edges, firstEdges, nodeCount } = graph;
  const pass = (list: Int32Array | undefined): void => {
    for (let node = 0, edge = 0; node < nodeCount; node++) {
      const from = numbers[node];
      for (const end = firstEdges[node + 1]; edge < end; edge++) {
        const to = edges[edge] < 0 ? from : numbers[edges[edge]];
        if (to >= from) continue;
        if (list === undefined) starts[to]++;
        else list[--starts[to]] = from;
      }
    }
  };
  pass(undefined);
  for (let number = 1; number <= count; number++) starts[number] += starts[number - 1];
  const list = new Int32Array(starts[count]);
  pass(list);
  return list;
}

/** Once a number's group has been read, its entry of `starts` holds the least semidominator on its compressed path. */
function findSemidominators(
  count: number,
  parents: Int32Array,
  semis: Int32Array,
  predecessors: Int32Array,
  starts: Int32Array,
  ancestors: Int32Array,
): void {
  const least = starts;
  let end = predecessors.length;
  for (let number = count; number > 1; number--) {
    const start = starts[number];
    let semi = semis[number];
    for (let at = start; at < end; at++) {
      // The way up is reversed in place, so that the way down needs no stack.
      let top = predecessors[at];
      let below = 0;
      while (ancestors[top] > number) {
        const above = ancestors[top];
        ancestors[top] = below;
        below = top;
        top = above;
      }
      while (below !== 0) {
        const next = ancestors[below];
        ancestors[below] = ancestors[top];
        if (least[top] < least[below]) least[below] = least[top];
        top = below;
        below = next;
      }
      if (least[top] < semi) semi = least[top];
    }
    end = start;
    semis[number] = least[number] = semi;
    ancestors[number] = parents[number];
  }
}

/**
 * Replaces each parent by the immediate dominator: its nearest ancestor, in the tree so far, that is not below the
 * semidominator. A plain climb is quadratic on a long list whose items an array holds too, so each node also has a
 * jump further up. A jump is chosen as in a skew-binary list, and depths are kept in the spent entries of `semis`.
 */
function findDominators(count: number, parents: Int32Array, semis: Int32Array, jumps: Int32Array): void {
  const depths = semis;
  jumps[1] = 1;
  depths[1] = 0;
  for (let number = 2; number <= count; number++) {
    const semi = semis[number];
    let parent = parents[number];
    while (parent > semi) parent = jumps[parent] > semi ? jumps[parent] : parents[parent];
    parents[number] = parent;
    const jump = jumps[parent];
    jumps[number] = depths[parent] - depths[jump] === depths[jump] - depths[jumps[jump]] ? jumps[jump] : parent;
    depths[number] = depths[parent] + 1;
  }
}

/** `sizes` holds each subtree's count of nodes, and is returned holding the order. `parents` is spoiled. */
function arrangeInPreorder(count: number, nodes: Int32Array, parents: Int32Array, sizes: Int32Array): Int32Array {
  const [places, nextFree] = [parents, sizes];
  nextFree[1] = 0;
  for (let number = 2; number <= count; number++) {
    const place = nextFree[parents[number]];
    nextFree[parents[number]] += sizes[number];
    nextFree[number] = place + 1;
    places[number] = place;
  }
  for (let number = 2; number <= count; number++) sizes[places[number]] = nodes[number];
  return sizes;
}
