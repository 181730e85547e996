import { POLL } from "../ir/control-operators.ts";
import type { Graph } from "../ir/graph.ts";
import { counterOf } from "./ranges.ts";

const MAX_USUAL_ITERATIONS = 200;

/** An innermost loop that is sure to end, and has been short so far, leaves polling to the code around it. */
export function removePolls(graph: Graph): void {
  const outer = new Set(graph.loops.map((loop) => loop.parent));
  for (const loop of graph.loops) {
    const { header } = loop;
    const isShort = header.frequency <= MAX_USUAL_ITERATIONS * header.predecessors[0].frequency;
    if (isShort && !outer.has(loop) && counterOf(loop))
      header.nodes = header.nodes.filter((node) => node.operator !== POLL);
  }
}
