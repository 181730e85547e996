// Guesses how much each method runs and each class is used, by spreading heat along calls from the app's own code.
import type { Call } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import { TooComplex } from "../compilation.ts";
import { FlowEstimate } from "./flow-estimates.ts";
import type { World } from "./world.ts";

/** Any of an app's methods may be called often, by recursion or from outside, but for those that start something. */
const APP_HEAT = 10;
const MAX_HEAT = 100;
const MIN_HEAT = 0.01;
/** What is left after a call. The further from the app, the less of a guess holds. */
const COOLING = 0.7;
/** Heat is spread again only when it has grown by this much. */
const MIN_GROWTH = 1.5;

const runsOnce = ({ name, isStatic }: RuntimeMethod): boolean => isStatic && (name === "main" || name === "<clinit>");

export class Heat {
  private readonly flows = new Map<RuntimeMethod, FlowEstimate | undefined>();
  private readonly methods = new Map<RuntimeMethod, number>();
  private readonly classes = new Map<RuntimeClass, number>();
  /** By the class that declares them: the hottest call of each method that is chosen by its receiver. */
  private readonly dispatches = new Map<RuntimeClass, Map<RuntimeMethod, number>>();
  private readonly pending = new Set<RuntimeMethod>();

  constructor(private readonly world: World) {
    // The VM makes these itself.
    this.use(world.vm.linker.bootClass(STRING_DESCRIPTOR), 1);
    for (const method of world.bodies)
      if (!method.owner.loader.isBoot) this.warm(method, runsOnce(method) ? 1 : APP_HEAT);
    for (const method of this.pending) {
      this.pending.delete(method);
      this.spreadFrom(method);
    }
  }

  of(method: RuntimeMethod): number {
    return this.methods.get(method) ?? 0;
  }

  /** From 0 to 1: how sure it is that the program makes instances. */
  useOf(cls: RuntimeClass): number {
    return this.classes.get(cls) ?? 0;
  }

  /** Undefined for a method that cannot be optimised. */
  flowOf(method: RuntimeMethod): FlowEstimate | undefined {
    if (!this.flows.has(method)) {
      this.flows.set(method, undefined);
      try {
        if (this.world.hasBody(method)) this.flows.set(method, new FlowEstimate(this.world, method));
      } catch (error) {
        if (!(error instanceof TooComplex)) throw error;
      }
    }
    return this.flows.get(method);
  }

  private spreadFrom(method: RuntimeMethod): void {
    const flow = this.flowOf(method);
    flow?.code.instructions.forEach(({ operation, spec }, index) => {
      const position = { method, index };
      const heat = this.of(method) * flow.frequencyAt(index) * COOLING;
      if (spec.pool === undefined || heat < MIN_HEAT || !this.world.canRun(position)) return;
      const link = this.world.reachable.linkAt(position);
      if (operation === "new-instance") {
        this.use(link as RuntimeClass, method.owner.loader.isBoot ? Math.min(COOLING, heat / APP_HEAT) : 1);
      } else if (operation.startsWith("invoke")) {
        this.call(link as Call, heat);
      }
    });
  }

  private call({ kind, method }: Call, heat: number): void {
    if (kind === "static" || kind === "direct") return this.warm(method, heat);
    const { dispatches } = this;
    const calls = dispatches.get(method.owner) ?? dispatches.set(method.owner, new Map()).get(method.owner)!;
    if (!raise(calls, method, Math.min(MAX_HEAT, heat))) return;
    // A receiver that came with the boot image, such as System.out, was made by no code that has heat.
    const sole = this.world.soleTarget(method, undefined);
    if (sole) return this.warm(sole, heat);
    for (const cls of this.world.instancesOf(method.owner)) this.dispatch(cls, method, heat);
  }

  private use(cls: RuntimeClass, certainty: number): void {
    if (!raise(this.classes, cls, certainty)) return;
    for (const type of this.world.supertypesOf(cls)) {
      for (const [method, heat] of this.dispatches.get(type) ?? []) this.dispatch(cls, method, heat);
    }
  }

  private dispatch(cls: RuntimeClass, method: RuntimeMethod, heat: number): void {
    const share = heat * this.useOf(cls);
    const target = share >= MIN_HEAT ? this.world.select(cls, method) : undefined;
    if (target) this.warm(target, share);
  }

  private warm(method: RuntimeMethod, heat: number): void {
    if (raise(this.methods, method, Math.min(MAX_HEAT, heat))) this.pending.add(method);
  }
}

function raise<Key>(levels: Map<Key, number>, key: Key, level: number): boolean {
  const isNews = level > MIN_GROWTH * (levels.get(key) ?? 0);
  if (isNews) levels.set(key, level);
  return isNews;
}
