// What a release build gives the compiler in place of the interpreter's counts. A wrong guess only costs time.
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { Address } from "../../heap/views.ts";
import { instructionAt } from "../../linker/method-bodies.ts";
import type { Call } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Profile, Receivers } from "../profile.ts";
import type { Heat } from "./heat.ts";
import type { World } from "./world.ts";

/** How often every method is taken to have been called. */
export const CALLS = 1e6;
const MAX_ROWS = 4;
/** Of the rows, against all the other classes. */
const MIN_ODDS = 4;
/** The weight of a class that no code with heat makes. */
const UNUSED = 1e-5;

export class EstimatedProfile implements Profile {
  private readonly knownReceivers = new Map<string, Receivers>();

  constructor(
    private readonly world: World,
    private readonly heat: Heat,
  ) {}

  timesTaken(position: Position): number {
    return this.timesTo(position, instructionAt(position).target);
  }

  timesNotTaken(position: Position): number {
    return this.timesTo(position, position.index + 1);
  }

  timesCaseTaken(position: Position, caseIndex: number): number {
    const { targets } = instructionAt(position).cases!;
    const target = targets[caseIndex];
    return targets.indexOf(target) === caseIndex && target !== position.index + 1 ? this.timesTo(position, target) : 0;
  }

  receivers(_position: Position, method: RuntimeMethod, bound: RuntimeClass | undefined): Receivers {
    const key = `${method.record} ${bound?.record}`;
    return this.knownReceivers.get(key) ?? this.knownReceivers.set(key, this.guessReceivers(method, bound)).get(key)!;
  }

  /** The library's handlers are left to plain code. */
  hasThrown(position: Position): boolean {
    if (position.method.owner.loader.isBoot) return false;
    return this.world.reachable.handlersAt(position).length > 0;
  }

  covers(method: RuntimeMethod): boolean {
    return this.world.flowOf(method) !== undefined;
  }

  stopsAt(position: Position, { operation }: Instruction): boolean {
    return !this.world.canRun(position) || operation.startsWith("const-method");
  }

  isResolved(position: Position): boolean {
    return this.world.canRun(position);
  }

  isLinked(): boolean {
    return false;
  }

  dataOf(position: Position): Address {
    return this.world.arrayDataAt(position);
  }

  private timesTo({ method, index }: Position, target: number): number {
    const flow = this.world.flowOf(method)!;
    // However cold the block, it has ways out.
    return Math.max(1, CALLS * flow.frequencyAt(index)) * flow.probability(index, target);
  }

  private guessReceivers(method: RuntimeMethod, bound: RuntimeClass | undefined): Receivers {
    const { world, heat } = this;
    const weightOf = (cls: RuntimeClass): number => Math.max(UNUSED, heat.ofReceiver(cls, method) ** 3);
    const all = world.receiversOf(method, bound).map((cls) => ({ cls, count: weightOf(cls) }));
    all.sort((a, b) => b.count - a.count);
    const likely = all.filter(({ count }) => count > UNUSED);
    const candidates = likely.length > 0 && all.length > 2 ? likely : all;
    // Inlining the inner nodes of a tree would multiply its calls, not remove them.
    const isTree = candidates.length > MAX_ROWS;
    const rows = candidates
      .slice(0, 2 * MAX_ROWS)
      .filter(({ cls }) => !isTree || !this.callsItself(cls, method))
      .slice(0, MAX_ROWS);
    const sumOf = (some: Receivers["rows"]): number => some.reduce((sum, { count }) => sum + count, 0);
    // Arrays are not among the classes.
    const others = sumOf(all.filter((row) => !rows.includes(row))) + (method.owner.superclass ? 0 : UNUSED);
    // Which of the library's classes are in use is too uncertain to test for one among many.
    const isWorthTesting = rows.some(({ cls }) => !cls.loader.isBoot) || sumOf(rows) >= MIN_ODDS * others;
    return { rows: isWorthTesting ? rows : [], others };
  }

  /** Whether the class's version of the method calls the method again. */
  private callsItself(cls: RuntimeClass, method: RuntimeMethod): boolean {
    const { world } = this;
    const target = world.select(cls, method);
    const instructions = (target && world.flowOf(target)?.code.instructions) ?? [];
    return instructions.some(
      (_, index) => (world.reachable.linkAt({ method: target!, index }) as Call | undefined)?.method === method,
    );
  }
}
