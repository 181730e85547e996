// What a release build gives the compiler in place of the interpreter's counts. A wrong guess only costs time.
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { Address } from "../../heap/views.ts";
import { instructionAt } from "../../linker/method-bodies.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Profile, Receivers } from "../profile.ts";
import type { Heat } from "./heat.ts";
import { ReceiverGuesses } from "./receiver-guesses.ts";
import type { World } from "./world.ts";

/** How often every method is taken to have been called. */
export const CALLS = 1e6;

export class EstimatedProfile implements Profile {
  private readonly guesses: ReceiverGuesses;

  constructor(
    private readonly world: World,
    heat: Heat,
  ) {
    this.guesses = new ReceiverGuesses(world, heat);
  }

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

  receivers(position: Position, method: RuntimeMethod, bound: RuntimeClass | undefined): Receivers {
    return this.guesses.at(position, method, bound);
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
}
