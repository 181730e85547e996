// A register that holds a reference is a GC root even if it is never read again, whereas a popped operand is gone.
// This pass zeroes a temporary whose dead reference a collection could otherwise see, where that is cheap:
//
// - after the last use of a new object or a call's result, which nothing else may hold;
// - whatever it holds, on entry to a handler (after an OutOfMemoryError, say) and before a call of `gc()`.
//
// Sets of temporaries are bit masks.

import { isWide, OPCODES, type OpcodeSpec } from "../../formats/dex/opcodes.ts";
import { type AssemblyBlock, AssemblyInstruction } from "../../formats/dex-writer/assembly.ts";
import type { WorkBudget } from "../code-error.ts";
import { BYTE_REGISTERS } from "./frame-layout.ts";

const MAX_TRACKED = 32;

interface BlockFacts {
  readonly block: AssemblyBlock;
  readonly successors: BlockFacts[];
  /** On entry: read before being written. */
  live: number;
  /** On entry: not written before some call or allocation. */
  exposed: number;
  /** On entry: may hold a new object or a call's result. */
  owning: number;
  /** Just before each instruction, as the last `scanBackward` found them. */
  readonly liveBefore: number[];
  readonly exposedBefore: number[];
}

function allocates(spec: OpcodeSpec): boolean {
  return spec === OPCODES["new-instance"] || spec === OPCODES["new-array"];
}

function isMoveResult(spec: OpcodeSpec): boolean {
  return spec.code >= OPCODES["move-result"].code && spec.code <= OPCODES["move-exception"].code;
}

function requestsCollection({ reference }: AssemblyInstruction): boolean {
  if (reference?.pool !== "method" || reference.value.name !== "gc") return false;
  return reference.value.owner === "Ljava/lang/System;" || reference.value.owner === "Ljava/lang/Runtime;";
}

/** `temporaries` are the real registers that hold no variable. */
export function clearStaleReferences(
  blocks: readonly AssemblyBlock[],
  temporaries: readonly number[],
  budget: WorkBudget,
): void {
  const tracked = temporaries.filter((register) => register < BYTE_REGISTERS).slice(0, MAX_TRACKED);
  if (tracked.length > 0) new Clearer(tracked, budget).run(blocks);
}

class Clearer {
  private readonly bits: number[] = [];
  /** The temporaries that hold an object other than a constant anywhere in the method. */
  private holdsObjects = 0;

  constructor(
    private readonly tracked: readonly number[],
    private readonly budget: WorkBudget,
  ) {
    for (let register = 0; register <= tracked[tracked.length - 1]; register++) this.bits.push(0);
    for (const [index, register] of tracked.entries()) this.bits[register] = 1 << index;
  }

  run(blocks: readonly AssemblyBlock[]): void {
    let mayCollect = false;
    for (const { instructions } of blocks) {
      for (const instruction of instructions) {
        const { spec, args } = instruction;
        const isConstant = spec === OPCODES["const-string"] || spec === OPCODES["const-class"];
        if (spec.writes === "object" && !isConstant) this.holdsObjects |= this.written(instruction);
        mayCollect ||= args !== undefined || allocates(spec);
      }
    }
    if (this.holdsObjects === 0 || !mayCollect) return;

    const facts = linkBlocks(blocks);
    for (let changed = true; changed; ) {
      changed = false;
      for (let index = facts.length - 1; index >= 0; index--) changed = this.scanBackward(facts[index]) || changed;
    }
    for (let changed = true; changed; ) {
      changed = false;
      for (const entry of facts) changed = this.scanForward(entry) || changed;
    }
    for (const entry of facts) {
      const rewritten: AssemblyInstruction[] = [];
      this.scanForward(entry, rewritten);
      entry.block.instructions = rewritten;
    }
  }

  private maskOf(register: number, wide: boolean): number {
    const { bits } = this;
    if (register < 0) return 0;
    return (
      (register < bits.length ? bits[register] : 0) | (wide && register + 1 < bits.length ? bits[register + 1] : 0)
    );
  }

  private written({ spec, a }: AssemblyInstruction): number {
    return spec.writes === undefined ? 0 : this.maskOf(a, isWide(spec.writes));
  }

  private read({ spec, a, b, c, args }: AssemblyInstruction): number {
    let mask = 0;
    if (args !== undefined) for (const register of args) mask |= this.maskOf(register, false);
    const skipped = spec.writes === undefined ? 0 : 1;
    for (let index = 0; index < spec.reads.length; index++) {
      const position = index + skipped;
      mask |= this.maskOf(position === 0 ? a : position === 1 ? b : c, isWide(spec.reads[index]));
    }
    return mask;
  }

  /** Returns whether the block's entry sets changed. */
  private scanBackward(facts: BlockFacts): boolean {
    const { instructions } = facts.block;
    this.budget.spend(instructions.length + facts.successors.length);
    let live = 0;
    let exposed = 0;
    for (const successor of facts.successors) {
      live |= successor.live;
      exposed |= successor.exposed;
    }
    for (let index = instructions.length - 1; index >= 0; index--) {
      const instruction = instructions[index];
      const written = this.written(instruction);
      live = (live & ~written) | this.read(instruction);
      exposed = instruction.args !== undefined || allocates(instruction.spec) ? -1 : exposed & ~written;
      facts.liveBefore[index] = live;
      facts.exposedBefore[index] = exposed;
    }
    const changed = live !== facts.live || (exposed & ~facts.exposed) !== 0;
    facts.live = live;
    facts.exposed |= exposed;
    return changed;
  }

  /** Returns whether a successor's `owning` grew. Given `out`, also copies the block there with the clearing added. */
  private scanForward(facts: BlockFacts, out?: AssemblyInstruction[]): boolean {
    const { instructions } = facts.block;
    const { liveBefore, exposedBefore } = facts;
    this.budget.spend(instructions.length + facts.successors.length);
    let { owning } = facts;
    let hasBranched = false;
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const { spec } = instruction;
      if (!hasBranched && !isMoveResult(spec)) {
        if (requestsCollection(instruction)) owning = this.holdsObjects;
        const stale = owning & exposedBefore[index] & ~liveBefore[index];
        if (out !== undefined) this.emitClears(stale, instruction.line, out);
        owning &= liveBefore[index];
      }
      out?.push(instruction);
      hasBranched ||= spec.flow !== "next";
      const written = this.written(instruction);
      const owns = allocates(spec) || spec === OPCODES["move-result-object"];
      owning = spec === OPCODES["move-exception"] ? this.holdsObjects : owns ? owning | written : owning & ~written;
    }
    let changed = false;
    for (const successor of facts.successors) {
      changed ||= (owning & ~successor.owning) !== 0;
      successor.owning |= owning;
    }
    return changed;
  }

  private emitClears(mask: number, line: number, out: AssemblyInstruction[]): void {
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const clear = new AssemblyInstruction(OPCODES.const, this.tracked[31 - Math.clz32(rest & -rest)]);
      clear.line = line;
      out.push(clear);
    }
  }
}

/** No temporary is live into a handler, so exceptions need no edges. */
function linkBlocks(blocks: readonly AssemblyBlock[]): BlockFacts[] {
  const facts = new Map<AssemblyBlock, BlockFacts>();
  for (const block of blocks)
    facts.set(block, { block, successors: [], live: 0, exposed: 0, owning: 0, liveBefore: [], exposedBefore: [] });
  for (const { block, successors } of facts.values()) {
    for (const { target, cases } of block.instructions) {
      if (target !== undefined) successors.push(facts.get(target)!);
      if (cases !== undefined) for (const entry of cases) successors.push(facts.get(entry.target)!);
    }
  }
  return [...facts.values()];
}
