import { POLL, POLL_AHEAD, pollEvery } from "../ir/control-operators.ts";
import type { Graph, Loop, Node } from "../ir/graph.ts";
import type { Operator } from "../ir/operator.ts";
import { arithmetic, BELOW } from "../ir/value-operators.ts";
import { counterOf, endsOnlyAtHeader, neverOverflows } from "./ranges.ts";

const MAX_ITERATIONS_ALONE = 200;
const MAX_ITERATIONS_NESTED = 20_000;
/** A shorter loop would be slowed by a poll of its own, so a profile counts it towards the code around it. */
const MIN_ITERATIONS_SAMPLED = 8;
const MAX_COUNTED_ITERATIONS = 1 << 24;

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

/** For a profiler, which samples at polls: such a loop polls once, before it starts, for all its iterations. */
export function hoistPolls(graph: Graph): void {
  removePollsBy(
    graph,
    (loop) => loop.usualIterations,
    (loop) => pollAhead(graph, loop),
  );
}

function pollAhead(graph: Graph, loop: Loop): boolean {
  const {
    entryState,
    predecessors: [preheader],
  } = loop.header;
  if (!entryState || loop.usualIterations < MIN_ITERATIONS_SAMPLED) return false;
  function add(operator: Operator, ...inputs: Node[]): Node {
    const node = graph.node(operator, inputs);
    node.block = preheader;
    preheader.nodes.splice(-1, 0, node);
    return node;
  }
  const counter = counterOf(loop);
  let iterations = graph.constant(Math.ceil(loop.usualIterations));
  if (counter && Math.abs(counter.step) === 1 && loop.isInvariant(counter.limit) && endsOnlyAtHeader(loop)) {
    const ends = [counter.limit, counter.phi.inputs[0]];
    const span = add(arithmetic("sub-int"), ...(counter.step > 0 ? ends : ends.reverse()));
    iterations = add(arithmetic("mul-int"), span, add(BELOW, span, graph.constant(MAX_COUNTED_ITERATIONS)));
  }
  add(POLL_AHEAD, iterations).state = entryState;
  return true;
}

/** `replace` says whether it has given a loop another poll. If not, the loop around it counts its iterations. */
function removePollsBy(graph: Graph, iterationsOf: (loop: Loop) => number, replace?: (loop: Loop) => boolean): void {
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
      if (!replace?.(loop) && parent)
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
