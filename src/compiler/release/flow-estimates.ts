// Guesses, mostly from a method's shape, which way its branches go and how often its blocks run.
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { Block } from "../../linker/flow/blocks.ts";
import type { MethodCode } from "../../linker/flow/method-code.ts";
import { codeOf } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Position } from "../../runtime/tiers.ts";
import { type DexLoop, loopNestsOf } from "../frontend/dex-loops.ts";
import { reversePostOrder } from "../ir/traversal.ts";
import type { Profile } from "../profile.ts";

export interface Evidence {
  /** What the interpreter counted in the boot. */
  readonly bootProfile: Pick<Profile, "covers" | "timesTaken" | "timesNotTaken">;
  canRun(position: Position): boolean;
}

export const ITERATIONS = 10;

// The weights of edges, against 1 for an ordinary one.
const LEAVES_LOOP = 1 / (ITERATIONS - 1);
const FINDS_EQUAL = 0.25;
const FINDS_ZERO = 0.7;
const FINDS_NEGATIVE = 0.4;
/** An app may throw as a matter of course. The library does so for bad arguments, which plain code can see to. */
const APP_THROWS = 0.002;
const CATCHES = 0.002;
const MAKES_ROOM = 0.01;
/** By convention, these double a collection, and so are seldom called. */
const AMORTISED = /^(grow|resize|rehash)/;
const RUNS_WORTH_A_GUESS = 4;

export class FlowEstimate {
  readonly code: MethodCode;
  readonly nests: readonly (readonly DexLoop[])[];
  /** By block, for each entry to the method. */
  private readonly frequencies: Float64Array;
  /** The weight of an edge to each block, as far as its fate decides that. */
  private readonly fates: Float64Array;
  /** The weight of all the edges from each block. */
  private readonly totals: number[] = [];

  constructor(
    private readonly world: Evidence,
    private readonly method: RuntimeMethod,
  ) {
    this.code = codeOf(method);
    this.nests = loopNestsOf(this.code);
    const { blocks } = this.code;
    const ordered = reversePostOrder(blocks[0], (block) => [...block.successors, ...block.handlers]);
    this.frequencies = new Float64Array(blocks.length);
    this.fates = new Float64Array(blocks.length).fill(1);
    for (const block of ordered.toReversed()) this.fates[block.index] = this.fateOf(block);
    this.spread(ordered);
  }

  /** The loops that are expected to run. */
  get loops(): DexLoop[] {
    const all = new Set(this.nests.flat());
    return [...all].filter(({ header }) => this.frequencies[header.index] > 0);
  }

  frequencyAt(index: number): number {
    return this.frequencies[this.code.blockAt(index).index];
  }

  /** How likely the instruction at `index`, which ends its block, is to go on to `target`. */
  probability(index: number, target: number): number {
    const from = this.code.blockAt(index);
    this.totals[from.index] ??= from.successors.reduce((sum, to) => sum + this.weightOf(from, to), 0);
    const total = this.totals[from.index];
    // A method that can only throw is compiled as far as that.
    return total === 0 ? 1 / from.successors.length : this.weightOf(from, this.code.blockAt(target)) / total;
  }

  private fateOf({ start, end, successors }: Block): number {
    const { method, world, code } = this;
    for (let index = start; index < end; index++) if (!world.canRun({ method, index })) return 0;
    if (code.instructions[end - 1].operation === "throw") return method.owner.loader.isBoot ? 0 : APP_THROWS;
    return successors.length === 0 ? 1 : successors.reduce((most, { index }) => Math.max(most, this.fates[index]), 0);
  }

  private makesRoom({ start, end }: Block): boolean {
    const { dex } = this.method.owner.def!;
    const calls = this.code.instructions.slice(start, end).filter(({ spec }) => spec.pool === "method");
    return calls.some(({ index }) => AMORTISED.test(dex.method(index).name));
  }

  private weightOf(from: Block, to: Block): number {
    const leavesLoop = this.nests[from.index].some((loop) => !this.nests[to.index].includes(loop));
    const last = this.code.instructions[from.end - 1];
    const isTaken = last.target === to.start;
    const odds = leavesLoop ? LEAVES_LOOP : oddsOfTest(last, isTaken);
    const seen = last.spec.flow === "branch" ? this.timesSeen(from.end - 1, isTaken) : 0;
    return this.fates[to.index] * (this.makesRoom(to) ? MAKES_ROOM : odds + seen / RUNS_WORTH_A_GUESS);
  }

  /** Much of the library's core has run while the boot image was made. */
  private timesSeen(index: number, isTaken: boolean): number {
    const {
      method,
      world: { bootProfile },
    } = this;
    if (!bootProfile.covers(method)) return 0;
    return isTaken ? bootProfile.timesTaken({ method, index }) : bootProfile.timesNotTaken({ method, index });
  }

  private spread(ordered: readonly Block[]): void {
    const { frequencies, nests } = this;
    const passed = new Set<Block>();
    const entries = new Map<DexLoop | undefined, number>([[undefined, 1]]);
    frequencies[0] = 1;
    for (const block of ordered) {
      const loop = nests[block.index].at(-1);
      const isHeader = loop?.header === block;
      // The ways out of a loop add up to more than the way in.
      const around = nests[block.index].at(isHeader ? -2 : -1);
      const most = entries.get(around) ?? 1;
      const arriving = Math.min(frequencies[block.index], most);
      // The tests before a loop say little about how much it matters.
      const frequency = isHeader ? Math.sqrt(arriving * most) * ITERATIONS : arriving;
      if (isHeader) entries.set(loop, frequency);
      frequencies[block.index] = frequency;
      passed.add(block);
      for (const next of block.successors) {
        if (!passed.has(next)) frequencies[next.index] += frequency * this.probability(block.end - 1, next.start);
      }
      for (const next of block.handlers) if (!passed.has(next)) frequencies[next.index] += frequency * CATCHES;
    }
  }
}

function oddsOfTest({ operation }: Instruction, isTaken: boolean): number {
  if (operation === (isTaken ? "if-eq" : "if-ne")) return FINDS_EQUAL;
  if (operation === (isTaken ? "if-eqz" : "if-nez")) return FINDS_ZERO;
  return operation === (isTaken ? "if-ltz" : "if-gez") ? FINDS_NEGATIVE : 1;
}
