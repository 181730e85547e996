// From a method to an optimised graph.
import type { Compilation } from "./compilation.ts";
import { buildGraph } from "./frontend/build-graph.ts";
import type { Graph } from "./ir/graph.ts";
import { convertIfs } from "./passes/convert-ifs.ts";
import { hoistInvariants } from "./passes/hoist-invariants.ts";
import { hoistRangeChecks, hoistSureRangeChecks } from "./passes/hoist-range-checks.ts";
import { inferFloats } from "./passes/infer-floats.ts";
import { numberValues } from "./passes/number-values.ts";
import { orderBlocks } from "./passes/order-blocks.ts";
import { removeDeadCode } from "./passes/remove-dead-code.ts";
import { hoistPolls, removePolls, removeSurePolls } from "./passes/remove-polls.ts";
import { replaceScalars } from "./passes/replace-scalars.ts";
import { shareExits } from "./passes/share-exits.ts";
import { simplifyPhis } from "./passes/simplify-phis.ts";

const MAX_OBJECT_NESTING = 3;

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
  run(convertIfs);
  run(numberValues);
  for (let round = 0; compilation.replacesScalars && round < MAX_OBJECT_NESTING && run(replaceScalars); round++)
    run(numberValues);
  if (compilation.hoistsGuards) {
    if (run(hoistInvariants)) run(numberValues);
    run(compilation.closedWorld ? hoistSureRangeChecks : hoistRangeChecks);
  }
  const thinPolls = compilation.closedWorld ? removeSurePolls : compilation.vm.meter ? hoistPolls : removePolls;
  if (compilation.speculates) run(thinPolls);
  if (compilation.sharesExits) run(shareExits);
  run(removeDeadCode);
  run(inferFloats);
  return graph;
}
