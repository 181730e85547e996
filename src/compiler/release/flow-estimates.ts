// Guesses, from a method's shape alone, which way its branches go and how often its blocks run.
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { Block } from "../../linker/flow/blocks.ts";
import type { MethodCode } from "../../linker/flow/method-code.ts";
import { codeOf } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { type DexLoop, loopNestsOf } from "../frontend/dex-loops.ts";
import { reversePostOrder } from "../ir/traversal.ts";
import type { World } from "./world.ts";

export const ITERATIONS = 10;

// The weights of edges, against 1 for an ordinary one.
const LEAVES_LOOP = 1 / (ITERATIONS - 1);
const FINDS_EQUAL = 0.6;
const FINDS_NEGATIVE = 0.4;
/** An app may throw as a matter of course. The library does so for bad arguments, which plain code can see to. */
const APP_THROWS = 0.002;
const CATCHES = 0.002;

export class FlowEstimate {
  readonly code: MethodCode;
  readonly nests: readonly (readonly DexLoop[])[];
  /** By block, for each entry to the method. */
  private readonly frequencies: Float64Array;
  /** The weight of an edge to each block, as far as its fate decides that. */
  private readonly fates: Float64Array;

  constructor(
    private readonly world: World,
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
    const total = from.successors.reduce((sum, to) => sum + this.weightOf(from, to), 0);
    // A method that can only throw is compiled as far as that.
    return total === 0 ? 1 / from.successors.length : this.weightOf(from, this.code.blockAt(target)) / total;
  }

  private fateOf({ start, end, successors }: Block): number {
    const { method, world, code } = this;
    for (let index = start; index < end; index++) if (!world.canRun({ method, index })) return 0;
    if (code.instructions[end - 1].operation === "throw") return method.owner.loader.isBoot ? 0 : APP_THROWS;
    return successors.length === 0 ? 1 : successors.reduce((most, { index }) => Math.max(most, this.fates[index]), 0);
  }

  private weightOf(from: Block, to: Block): number {
    const leavesLoop = this.nests[from.index].some((loop) => !this.nests[to.index].includes(loop));
    const last = this.code.instructions[from.end - 1];
    return this.fates[to.index] * (leavesLoop ? LEAVES_LOOP : oddsOfTest(last, last.target === to.start));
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
      const arriving = Math.min(frequencies[block.index], entries.get(around) ?? 1);
      const frequency = isHeader ? arriving * ITERATIONS : arriving;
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
  if (operation === (isTaken ? "if-eq" : "if-ne") || operation === (isTaken ? "if-eqz" : "if-nez")) return FINDS_EQUAL;
  return operation === (isTaken ? "if-ltz" : "if-gez") ? FINDS_NEGATIVE : 1;
}
