// Replaces the bounds checks on a loop's counter by checks of its first and last values, before the loop.
import { hoistedGuard } from "../ir/control-operators.ts";
import type { Graph, Loop, Node } from "../ir/graph.ts";
import { Effect } from "../ir/operator.ts";
import { BELOW, LESS } from "../ir/value-operators.ts";
import { counterOf } from "./ranges.ts";

export function hoistRangeChecks(graph: Graph): void {
  for (const loop of graph.loops) hoistFrom(graph, loop);
}

function hoistFrom(graph: Graph, loop: Loop): void {
  const { header } = loop;
  const [preheader, ...latches] = header.predecessors;
  const counter = counterOf(loop);
  const limit = counter && header.last.inputs[0].inputs[1];
  const isInvariant = ({ block }: Node): boolean => !block || !loop.contains(block);
  if (!limit || !isInvariant(limit) || !header.entryState) return;

  const lengths = new Set<Node>();
  let checksSign = false;
  /** Whether the guard is sure to pass if the counter lies from zero to below each of `lengths`. */
  function isCovered({ operator: { effect, flag }, inputs: [test] }: Node): boolean {
    if (effect !== Effect.Guard || (test.operator !== BELOW && test.operator !== LESS) || test.inputs[0] !== counter)
      return false;
    const [, bound] = test.inputs;
    if (!(flag ? isInvariant(bound) : test.operator === LESS && bound.isConstant && bound.low === 0)) return false;
    if (flag) lengths.add(bound);
    checksSign ||= !flag || test.operator === BELOW;
    return true;
  }
  for (const block of loop.blocks) {
    if (block !== header && latches.every((latch) => block.dominates(latch)))
      block.nodes = block.nodes.filter((node) => !isCovered(node));
  }

  const excluded = [...lengths].filter((length) => length !== limit).map((length) => [length, limit]);
  if (checksSign) excluded.push([counter.inputs[0], graph.constant(0)]);
  for (const inputs of excluded) {
    const test = graph.node(LESS, inputs);
    const guard = graph.node(hoistedGuard(false), [test]);
    guard.state = header.entryState;
    guard.block = test.block = preheader;
    preheader.nodes.splice(-1, 0, test, guard);
  }
}
