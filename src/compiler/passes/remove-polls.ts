import { POLL, pollEvery } from "../ir/control-operators.ts";
import type { Graph, Loop } from "../ir/graph.ts";
import { counterOf, neverOverflows } from "./ranges.ts";

const MAX_ITERATIONS_ALONE = 200;
const MAX_ITERATIONS_NESTED = 20_000;

function isSureToEnd(loop: Loop): boolean {
  const counter = counterOf(loop);
  return loop.isFinite || (counter !== undefined && neverOverflows(counter));
}

/** An innermost loop that is sure to end, and has been short so far, leaves polling to the code around it. */
export function removePolls(graph: Graph): void {
  removePollsBy(graph, (loop) => loop.usualIterations);
}

/** The same without a profile, for loops between constants. */
export function removeSurePolls(graph: Graph): void {
  removePollsBy(graph, (loop) => {
    const counter = counterOf(loop);
    const first = counter?.phi.inputs[0];
    if (!first?.isConstant || !counter!.limit.isConstant) return Number.POSITIVE_INFINITY;
    return Math.abs((counter!.limit.low - first.low) / counter!.step);
  });
}

function removePollsBy(graph: Graph, iterationsOf: (loop: Loop) => number): void {
  const outer = new Set(graph.loops.map((loop) => loop.parent));
  const weights = new Map<Loop, number>();
  for (const loop of graph.loops) {
    const { header, parent } = loop;
    const poll = header.nodes.findIndex((node) => node.operator === POLL);
    if (poll < 0) continue;
    if (
      !outer.has(loop) &&
      iterationsOf(loop) <= (parent ? MAX_ITERATIONS_NESTED : MAX_ITERATIONS_ALONE) &&
      isSureToEnd(loop)
    ) {
      header.nodes.splice(poll, 1);
      if (parent)
        weights.set(
          parent,
          (weights.get(parent) ?? 1) +
            (iterationsOf(loop) * header.predecessors[0].frequency) / parent.header.frequency,
        );
    } else if (weights.has(loop)) {
      header.nodes[poll].operator = pollEvery(Math.min(MAX_ITERATIONS_NESTED, Math.ceil(weights.get(loop)!) || 1));
    }
  }
}
