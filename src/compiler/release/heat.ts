// Guesses, from 0 to 1, how likely each method is to be hot and each class to be in use. Heat starts in the app's own
// code, and cools as it spreads along calls.
import type { Call } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import { methodsRunOnce } from "./run-once.ts";
import type { World } from "./world.ts";

/** That of an app's method which runs once. Any other of the app's has 1. */
const ONCE = 0.1;
const MIN_HEAT = 0.005;
/** What is left after a call. The further from the app, the less of a guess holds. */
const COOLING = 0.85;
/** A path that looks rare may be the one that this program takes. */
const LEAST_SHARE = 0.3;
/** Collections can be hashed, compared and printed, but mostly it is values that are. */
const UNUSUAL_RECEIVER = 0.05;
/** Every concatenation makes a StringBuilder, and few of those are passed on as a CharSequence or a Comparable. */
const BUILDER_AS_TEXT = 0.3;
const STRING_BUILDER = "Ljava/lang/StringBuilder;";
/** Any class may be the one in use: it may come from the boot image, or by a path that looks rare. */
const ANY_RECEIVER = 0.012;
/** Heat is spread again only when it has grown by this much. */
const MIN_GROWTH = 1.2;

export class Heat {
  private readonly methods = new Map<RuntimeMethod, number>();
  private readonly classes = new Map<RuntimeClass, number>();
  /** By the class that declares them: the hottest call of each method that is chosen by its receiver. */
  private readonly dispatches = new Map<RuntimeClass, Map<RuntimeMethod, number>>();
  private readonly once: ReadonlySet<RuntimeMethod>;
  private readonly pending = new Set<RuntimeMethod>();

  constructor(private readonly world: World) {
    // The VM makes these itself.
    this.use(world.vm.linker.bootClass(STRING_DESCRIPTOR), 1);
    const app = [...world.bodies].filter((method) => !method.owner.loader.isBoot && this.world.flowOf(method));
    this.once = methodsRunOnce(world, new Map(app.map((method) => [method, this.world.flowOf(method)!])));
    for (const method of app) this.warm(method, this.runsOnce(method) ? ONCE : 1);
    for (const method of this.pending) {
      this.pending.delete(method);
      this.spreadFrom(method);
    }
  }

  runsOnce(method: RuntimeMethod): boolean {
    return this.once.has(method);
  }

  of(method: RuntimeMethod): number {
    return this.methods.get(method) ?? 0;
  }

  /** How likely a call of `method` is to meet the class. */
  ofReceiver(cls: RuntimeClass, method: RuntimeMethod): number {
    const heat = this.classes.get(cls) ?? 0;
    if (method.owner.isInterface && cls.descriptor === STRING_BUILDER) return heat * BUILDER_AS_TEXT;
    if (method.owner.superclass) return heat;
    const isValue = (cls.isExact || !cls.loader.isBoot) && this.world.select(cls, method) !== method;
    return isValue ? heat : heat * UNUSUAL_RECEIVER;
  }

  private spreadFrom(method: RuntimeMethod): void {
    const flow = this.world.flowOf(method);
    const isApp = !method.owner.loader.isBoot;
    flow?.code.instructions.forEach(({ operation, spec }, index) => {
      const position = { method, index };
      const heat = this.heatOfSite(method, flow.frequencyAt(index));
      if (spec.pool === undefined || heat < MIN_HEAT || !this.world.canRun(position)) return;
      const link = this.world.reachable.linkAt(position);
      if (operation === "new-instance") {
        this.use(link as RuntimeClass, isApp ? (flow.frequencyAt(index) > 1 ? 1 : COOLING) : heat);
      } else if (operation.startsWith("invoke")) {
        this.call(link as Call, heat);
      }
    });
  }

  private heatOfSite(method: RuntimeMethod, frequency: number): number {
    if (frequency === 0) return 0;
    // The library's loops add nothing, or all that recurses through one would be as hot as can be.
    if (frequency > 1) return COOLING * (method.owner.loader.isBoot ? this.of(method) : 1);
    return COOLING * this.of(method) * Math.max(LEAST_SHARE, Math.sqrt(frequency));
  }

  private call({ kind, method }: Call, heat: number): void {
    if (kind === "static" || kind === "direct") return this.warm(method, heat);
    const { dispatches } = this;
    const calls = dispatches.get(method.owner) ?? dispatches.set(method.owner, new Map()).get(method.owner)!;
    if (!raise(calls, method, heat)) return;
    // A receiver that came with the boot image, such as System.out, was made by no code that has heat.
    const targets = this.world.reachable.targetsOf(method);
    if (targets.length === 1) return this.warm(targets[0], heat);
    for (const cls of this.world.instancesOf(method.owner)) this.dispatch(cls, method, heat);
  }

  private use(cls: RuntimeClass, certainty: number): void {
    if (!raise(this.classes, cls, certainty)) return;
    for (const type of this.world.supertypesOf(cls)) {
      for (const [method, heat] of this.dispatches.get(type) ?? []) this.dispatch(cls, method, heat);
    }
  }

  private dispatch(cls: RuntimeClass, method: RuntimeMethod, heat: number): void {
    const share = Math.min(heat, Math.max(this.ofReceiver(cls, method), method.owner.superclass ? ANY_RECEIVER : 0));
    const target = share >= MIN_HEAT ? this.world.select(cls, method) : undefined;
    if (target) this.warm(target, share);
  }

  private warm(method: RuntimeMethod, heat: number): void {
    if (raise(this.methods, method, heat)) this.pending.add(method);
  }
}

function raise<Key>(levels: Map<Key, number>, key: Key, level: number): boolean {
  const isNews = level > MIN_GROWTH * (levels.get(key) ?? 0);
  if (isNews) levels.set(key, level);
  return isNews;
}
