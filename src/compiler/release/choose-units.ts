// Decides which methods and loops are optimised, and runs the JIT's pipeline on them.

import type { Call } from "../../linker/resolution.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { type Compilation, TooComplex } from "../compilation.ts";
import type { Graph } from "../ir/graph.ts";
import { Effect } from "../ir/operator.ts";
import { type GraphObserver, optimizedGraph } from "../pipeline.ts";
import { Premises } from "../premises.ts";
import { CALLS, EstimatedProfile } from "./estimated-profile.ts";
import { ITERATIONS } from "./flow-estimates.ts";
import { Heat } from "./heat.ts";
import type { World } from "./world.ts";

export interface Choice {
  readonly method: RuntimeMethod;
  readonly loopEntry: number | undefined;
  readonly graph: Graph;
}

/** It bounds the time of a build, and of loading the code. A node is about 25 bytes of Wasm. */
const MAX_NODES = 150_000;
/** The library's loops are mostly entered through their methods, so their own entries need not be as good. */
const LIBRARY_LOOP_IMPORTANCE = 0.1;
/** Even lukewarm code should inline the smallest accessors. */
const LEAST_IMPORTANCE_PER_HEAT = 0.5;

export function chooseUnits(world: World, observe: GraphObserver | undefined): Choice[] {
  const heat = new Heat(world);
  const chooser = new Chooser(world, heat, observe);
  const hottest = [...world.bodies].filter((method) => heat.of(method) > 0 && world.flowOf(method));
  hottest.sort((a, b) => heat.of(b) - heat.of(a));
  chooser.take(hottest.filter((method) => world.flowOf(method)!.loops.length > 0));
  // What is left of the app may recurse, or be called from outside.
  for (const method of hottest) if (!method.owner.loader.isBoot && !chooser.inlined.has(method)) chooser.take([method]);
  return chooser.choices;
}

class Chooser {
  readonly choices: Choice[] = [];
  readonly inlined = new Set<RuntimeMethod>();
  private readonly profile: EstimatedProfile;
  private readonly seen = new Set<RuntimeMethod>();
  private readonly withLoopEntries = new Set<RuntimeMethod>();
  private readonly queue: RuntimeMethod[] = [];
  private nodes = 0;

  constructor(
    private readonly world: World,
    private readonly heat: Heat,
    private readonly observe: GraphObserver | undefined,
  ) {
    this.profile = new EstimatedProfile(world, heat);
  }

  /** Compiles the methods and what their code calls, the hottest first. */
  take(methods: readonly RuntimeMethod[]): void {
    const { queue, heat } = this;
    for (const method of methods) this.enqueue(method);
    while (queue.length > 0 && this.nodes < MAX_NODES) {
      const hottest = queue.reduce((best, each, i) => (heat.of(each) > heat.of(queue[best]) ? i : best), 0);
      const [method] = queue.splice(hottest, 1);
      if (!heat.runsOnce(method)) this.compile(method, undefined);
      this.addLoopEntries(method);
    }
  }

  private enqueue(method: RuntimeMethod): void {
    if (this.seen.has(method) || !this.world.flowOf(method)) return;
    this.seen.add(method);
    this.queue.push(method);
  }

  /** Code that leaves in a loop goes on in the plain form of the loop's own method, and comes back by these. */
  private addLoopEntries(method: RuntimeMethod): void {
    if (this.withLoopEntries.has(method)) return;
    this.withLoopEntries.add(method);
    const { loops, code } = this.world.flowOf(method)!;
    for (const { header } of loops) {
      if (!code.instructions[header.start].operation.startsWith("move-e")) this.compile(method, header.start);
    }
  }

  private compile(method: RuntimeMethod, loopEntry: number | undefined): void {
    const compilation = this.compilationOf(method, loopEntry);
    let graph: Graph;
    try {
      graph = optimizedGraph(compilation, this.observe);
    } catch (error) {
      if (error instanceof TooComplex) return;
      throw error;
    }
    this.choices.push({ method, loopEntry, graph });
    for (const { nodes } of graph.blocks) {
      this.nodes += nodes.length;
      for (const { operator, state } of nodes) {
        if (operator.effect === Effect.Call)
          this.enqueueTargets(this.world.reachable.linkAt(state!) as Call | undefined);
      }
    }
    for (const callee of compilation.inlined) {
      this.inlined.add(callee);
      this.addLoopEntries(callee);
    }
  }

  private enqueueTargets(call: Call | undefined): void {
    if (!call?.method) return;
    const isDispatched = call.kind === "virtual" || call.kind === "interface";
    for (const target of isDispatched ? this.world.reachable.targetsOf(call.method) : [call.method]) {
      if (this.heat.of(target) > 0) this.enqueue(target);
    }
  }

  private importanceOf(method: RuntimeMethod, loopEntry: number | undefined): number {
    if (!method.owner.loader.isBoot) return 1;
    const heat = this.heat.of(method);
    return (
      Math.max(heat ** 2, heat * LEAST_IMPORTANCE_PER_HEAT) * (loopEntry === undefined ? 1 : LIBRARY_LOOP_IMPORTANCE)
    );
  }

  private compilationOf(method: RuntimeMethod, loopEntry: number | undefined): Compilation {
    const { world, profile } = this;
    const entries = loopEntry === undefined ? 1 : world.flowOf(method)!.frequencyAt(loopEntry) / ITERATIONS;
    return {
      vm: world.vm,
      profile,
      closedWorld: world,
      method,
      loopEntry,
      speculates: true,
      prunes: true,
      hoistsGuards: true,
      sharesExits: true,
      replacesScalars: !world.vm.options.reproducible,
      importance: this.importanceOf(method, loopEntry),
      premises: new Premises(),
      inlined: new Set(),
      assumedFinal: new Set(),
      callsOf: (callee) => CALLS * (callee === method ? entries : 1),
      compiledSizeOf: () => 0,
    };
  }
}
