// Replaces the bounds checks that follow a loop's counter by one check, before the loop, of its first and last values.
import { hoistedGuard } from "../ir/control-operators.ts";
import type { Graph, Loop, Node } from "../ir/graph.ts";
import { LENGTH } from "../ir/object-operators.ts";
import { Effect, type Operator } from "../ir/operator.ts";
import { arithmetic, BELOW, LESS } from "../ir/value-operators.ts";
import { type Counter, counterOf, endsOnlyAtHeader } from "./ranges.ts";

/** In a shorter loop the checks are cheaper where they are. */
const MIN_ITERATIONS = 6;
/** No array is this long, and a counter below it cannot overflow. */
const MAX_INDEX = 2 ** 30;

/** Only where the counter is sure to reach its limit, so that a check which fails means an exception. */
export function hoistSureRangeChecks(graph: Graph): void {
  hoistRangeChecks(graph, graph.loops.filter(endsOnlyAtHeader));
}

export function hoistRangeChecks(graph: Graph, loops: readonly Loop[] = graph.loops): void {
  for (const loop of loops) {
    const counter = loop.header.entryState && loop.usualIterations >= MIN_ITERATIONS ? counterOf(loop) : undefined;
    if (counter && loop.isInvariant(counter.limit)) new RangeChecks(graph, loop, counter).hoist();
  }
}

class RangeChecks {
  private readonly added: Node[] = [];

  constructor(
    private readonly graph: Graph,
    private readonly loop: Loop,
    private readonly counter: Counter,
  ) {}

  hoist(): void {
    const { graph, loop } = this;
    const { phi, step, limit, isInclusive } = this.counter;
    const [preheader, ...latches] = loop.header.predecessors;
    const last = isInclusive ? limit : this.add(arithmetic("sub-int"), limit, graph.constant(Math.sign(step)));
    const [low, high] = step > 0 ? [phi.inputs[0], last] : [last, phi.inputs[0]];
    const tests: Node[] = [];
    for (const block of loop.blocks) {
      if (block === loop.header || !latches.every((latch) => block.dominates(latch))) continue;
      block.nodes = block.nodes.filter((node) => {
        const replacements = node.operator.effect === Effect.Guard ? this.testsFor(node, low, high) : undefined;
        tests.push(...(replacements ?? []));
        return !replacements;
      });
    }
    if (tests.length === 0) return;
    // With both ends in this range, every index lies between those of the ends.
    tests.push(...[low, high].map((end) => this.add(BELOW, end, graph.constant(MAX_INDEX))));
    const all = tests.reduce((first, second) => this.add(arithmetic("and-int"), first, second));
    const neverRuns = this.add(LESS, high, low);
    this.add(hoistedGuard(true), this.add(arithmetic("or-int"), neverRuns, all)).state = loop.header.entryState;
    for (const node of this.added) node.block = preheader;
    preheader.nodes.splice(-1, 0, ...this.added);
    loop.isFinite = true;
  }

  /** What proves before the loop that the guard will pass, if anything can. */
  private testsFor(
    { operator: { flag: expectsTrue }, inputs: [test] }: Node,
    low: Node,
    high: Node,
  ): Node[] | undefined {
    if (test.operator !== BELOW && test.operator !== LESS) return undefined;
    const [index, bound] = test.inputs;
    // `String.charAt` and its like test the sign apart.
    const isSignTest = !expectsTrue && test.operator === LESS && bound === this.graph.constant(0);
    if (!isSignTest && !(expectsTrue && this.loop.isInvariant(bound))) return undefined;
    const ends = [this.indexAt(index, low), this.indexAt(index, high)];
    if (!ends.every((end) => end !== undefined)) return undefined;
    const maxIndex = this.graph.constant(MAX_INDEX);
    if (test.operator === BELOW && bound.operator === LENGTH) return ends.map((end) => this.add(BELOW, end, bound));
    const areSmall = ends.map((end) => this.add(BELOW, end, maxIndex));
    return isSignTest ? areSmall : [...areSmall, this.add(LESS, ends[1], bound)];
  }

  /** The index's value when the counter is `value`, if it is the counter plus something invariant. */
  private indexAt(index: Node, value: Node): Node | undefined {
    const { phi, step } = this.counter;
    if (index === phi) return value;
    // With a longer step the counter may stop short of its last value, and the loop may rely on that.
    if (Math.abs(step) !== 1 || (index.operator.name !== "add-int" && index.operator.name !== "sub-int"))
      return undefined;
    const [moving, fixed] =
      index.operator.name === "add-int" && this.loop.isInvariant(index.inputs[0])
        ? index.inputs.toReversed()
        : index.inputs;
    const partial = this.loop.isInvariant(fixed) ? this.indexAt(moving, value) : undefined;
    return partial && this.add(index.operator, partial, fixed);
  }

  private add(operator: Operator, ...inputs: Node[]): Node {
    return this.added[this.added.push(this.graph.node(operator, inputs)) - 1];
  }
}
