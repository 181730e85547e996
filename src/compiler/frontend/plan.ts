// Chooses the dex blocks to compile, and their order. Wasm can enter a loop only at its top, so where control enters
// one elsewhere, as on-stack replacement does, the blocks from there to the top are planned a second time.
import type { Block } from "../../linker/flow/blocks.ts";
import type { MethodCode } from "../../linker/flow/method-code.ts";
import { codeOf } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { type Compilation, TooComplex } from "../compilation.ts";
import { reversePostOrder } from "../ir/traversal.ts";
import { type DexLoop, loopNestsOf } from "./dex-loops.ts";

export interface Step {
  readonly block: Block;
  readonly nest: readonly DexLoop[];
  /** Bit n is set if the loop at depth n was entered elsewhere than at its header, which has not been reached since. */
  readonly sideEntries: number;
  /** By the index of the first instruction. An edge that is left out is not here. */
  readonly next: Map<number, Step>;
  /** Where it ends. Before that if it reaches an instruction that has never run. */
  end: number;
  isLoopHeader: boolean;
  /** How often the interpreter ran it, if it ends in a branch, which counts that. A copy counts for less. */
  count: number | undefined;
}

export interface Plan {
  readonly code: MethodCode;
  readonly steps: readonly Step[];
  /** The instructions in all the steps. */
  readonly size: number;
}

const MAX_STEPS = 4000;

/** With `isLoopAlone`, the plan ends wherever control leaves the loop whose header is at `startIndex`. */
export function planMethod(
  compilation: Compilation,
  method: RuntimeMethod,
  startIndex: number,
  isLoopAlone = false,
): Plan {
  const code = codeOf(method);
  if (compilation.vm.debugger) code.keepVariables();
  const nests = loopNestsOf(code);
  const known = new Map<number, Step>();
  const loop = isLoopAlone ? nests[code.blockAt(startIndex).index].at(-1) : undefined;

  function stepAt(block: Block, from: Step | undefined): Step {
    const nest = nests[block.index];
    let sideEntries = 0;
    nest.forEach((loop, depth) => {
      const isSideEntry = from?.nest[depth] === loop ? (from.sideEntries >> depth) & 1 : 1;
      if (loop.header !== block) sideEntries |= isSideEntry << depth;
    });
    const key = sideEntries * code.blocks.length + block.index;
    let step = known.get(key);
    if (!step) {
      step = { block, nest, sideEntries, next: new Map(), end: block.end, isLoopHeader: false, count: undefined };
      if (known.set(key, step).size > MAX_STEPS) throw new TooComplex();
    }
    return step;
  }

  const steps = reversePostOrder(stepAt(code.blockAt(startIndex), undefined), (step) => {
    if (loop && !step.nest.includes(loop) && endEarly(code, step)) return [];
    for (const target of targetsOf(compilation, method, code, step))
      step.next.set(target, stepAt(code.blockAt(target), step));
    return [...step.next.values()];
  });
  for (const step of steps)
    if (step.count && step.sideEntries !== 0) step.count *= weightOfCopy(compilation, method, code, step);
  const passed = new Set<Step>();
  let size = 0;
  for (const step of steps) {
    passed.add(step);
    const { start } = step.block;
    size += (step.end - start) * (compilation.closedWorld?.weightOf({ method, index: start }) ?? 1);
    for (const next of step.next.values()) next.isLoopHeader ||= passed.has(next);
  }
  return { code, steps, size };
}

/** Ends a step as soon as every value is in a register, and says whether that is before its block's end. */
function endEarly({ instructions }: MethodCode, step: Step): boolean {
  const { start, end } = step.block;
  step.end = /^move-(result|exception)/.test(instructions[start].operation) ? start + 1 : start;
  return step.end < end;
}

/** A copy serves one iteration of its loop. The more there have been, the less it matters how good its code is. */
function weightOfCopy(
  { profile }: Compilation,
  method: RuntimeMethod,
  code: MethodCode,
  { nest, sideEntries }: Step,
): number {
  const { header } = nest[31 - Math.clz32(sideEntries)];
  const jumps = header.predecessors.filter(
    ({ end }) => end > header.start && code.instructions[end - 1].target === header.start,
  );
  return 1 / jumps.reduce((sum, { end }) => sum + profile.timesTaken({ method, index: end - 1 }), 1) ** 2;
}

/** Also sets the step's end and count. */
function targetsOf(
  { profile, speculates, prunes }: Compilation,
  method: RuntimeMethod,
  code: MethodCode,
  step: Step,
): number[] {
  const { start, end, successors, handlers } = step.block;
  for (let index = start; speculates && index < end; index++) {
    if (!profile.stopsAt({ method, index }, code.instructions[index])) continue;
    step.end = index;
    return [];
  }
  const position = { method, index: end - 1 };
  const { spec, target, cases } = code.instructions[end - 1];
  if (spec.flow !== "branch" && spec.flow !== "switch") {
    const catches = handlers.length > 0 && (!speculates || profile.hasThrown(position));
    return (catches ? [...successors, ...handlers] : successors).map((block) => block.start);
  }
  const counts = [profile.timesNotTaken(position)];
  if (cases) counts.push(...cases.keys.map((_, i) => profile.timesCaseTaken(position, i)));
  else counts.push(profile.timesTaken(position));
  step.count = counts.reduce((sum, count) => sum + count);
  return [end, ...(cases?.targets ?? [target])].filter((_, i) => !prunes || counts[i] > 0);
}
