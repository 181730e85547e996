// From a method to an optimised graph.
import type { Compilation } from "./compilation.ts";
import { buildGraph } from "./frontend/build-graph.ts";
import type { Graph } from "./ir/graph.ts";
import { hoistInvariants } from "./passes/hoist-invariants.ts";
import { inferFloats } from "./passes/infer-floats.ts";
import { numberValues } from "./passes/number-values.ts";
import { orderBlocks } from "./passes/order-blocks.ts";
import { removeDeadCode } from "./passes/remove-dead-code.ts";
import { removePolls } from "./passes/remove-polls.ts";
import { simplifyPhis } from "./passes/simplify-phis.ts";

export type GraphObserver = (graph: Graph, afterPass: string, isLast: boolean) => void;

export function optimizedGraph(compilation: Compilation, observe?: GraphObserver): Graph {
  const graph = buildGraph(compilation);
  function run<Result>(pass: (graph: Graph) => Result): Result {
    const result = pass(graph);
    observe?.(graph, pass.name, pass === inferFloats);
    return result;
  }
  orderBlocks(graph);
  run(simplifyPhis);
  run(numberValues);
  if (compilation.hoistsGuards && run(hoistInvariants)) run(numberValues);
  if (compilation.speculates) run(removePolls);
  run(removeDeadCode);
  run(inferFloats);
  return graph;
}
