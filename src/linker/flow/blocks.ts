import type { CodeItem } from "../../formats/dex/code-item.ts";
import { type Instruction, MalformedCodeError } from "../../formats/dex/instructions.ts";

/** A run of instructions that is entered only at the first. Only the last can branch or have handlers. */
export interface Block {
  readonly index: number;
  /** Indices of instructions; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
  /** Where control goes if nothing is thrown: the next block first if it falls through, then each target once. */
  readonly successors: readonly Block[];
  /** Each receives the registers as they were before the last instruction ran. */
  readonly handlers: readonly Block[];
  /** By both kinds of edge, unreachable blocks included. */
  readonly predecessors: readonly Block[];
}

interface OpenBlock extends Block {
  end: number;
  readonly successors: OpenBlock[];
  readonly handlers: OpenBlock[];
  readonly predecessors: OpenBlock[];
}

// The analyses take time and memory in proportion to these products. Compilers stay far below them.
const MAX_INSTRUCTIONS_TIMES_REGISTERS = 2 ** 28;
const MAX_BLOCKS_TIMES_REGISTERS = 2 ** 26;
const MAX_HANDLER_EDGES = 2 ** 21;

export function fallsThrough({ spec: { flow } }: Instruction): boolean {
  return flow === "next" || flow === "branch" || flow === "switch";
}

export function tooComplex(code: CodeItem): MalformedCodeError {
  return new MalformedCodeError(code, 0, "the method is too large and complex to analyse");
}

export class FlowGraph {
  /** In the order of their instructions, so the first is the entry. It may have predecessors. */
  readonly blocks: readonly Block[];
  private readonly owners: OpenBlock[] = [];

  constructor(
    readonly code: CodeItem,
    readonly instructions: readonly Instruction[],
  ) {
    if (instructions.length * code.registers > MAX_INSTRUCTIONS_TIMES_REGISTERS) throw tooComplex(code);
    const blocks = this.split(this.findLeaders());
    if (blocks.length * code.registers > MAX_BLOCKS_TIMES_REGISTERS) throw tooComplex(code);
    for (let i = 0; i < blocks.length; i++) this.connect(blocks[i]);
    this.blocks = blocks;
  }

  /** The block that contains the instruction. */
  blockAt(index: number): Block {
    return this.owners[index];
  }

  private findLeaders(): Uint8Array {
    const { instructions } = this;
    const isLeader = new Uint8Array(instructions.length + 1);
    let handlerEdges = 0;
    isLeader[0] = 1;
    for (let i = 0; i < instructions.length; i++) {
      const { spec, target, cases, handlers } = instructions[i];
      if (spec.flow === "next" && handlers.length === 0) continue;
      isLeader[i + 1] = 1;
      if (target >= 0) isLeader[target] = 1;
      if (cases !== undefined) for (const caseTarget of cases.targets) isLeader[caseTarget] = 1;
      for (let h = 0; h < handlers.length; h++) isLeader[handlers[h].target] = 1;
      handlerEdges += handlers.length;
      if (handlerEdges > MAX_HANDLER_EDGES) throw tooComplex(this.code);
    }
    return isLeader;
  }

  private split(isLeader: Uint8Array): OpenBlock[] {
    const blocks: OpenBlock[] = [];
    for (let i = 0; i < this.instructions.length; i++) {
      if (isLeader[i] === 1) {
        blocks.push({ index: blocks.length, start: i, end: i, successors: [], handlers: [], predecessors: [] });
      }
      const block = blocks[blocks.length - 1];
      block.end = i + 1;
      this.owners.push(block);
    }
    return blocks;
  }

  private connect(block: OpenBlock): void {
    const last = this.instructions[block.end - 1];
    if (fallsThrough(last) && block.end < this.instructions.length) this.link(block, block.successors, block.end);
    if (last.target >= 0) this.link(block, block.successors, last.target);
    if (last.cases !== undefined) for (const target of last.cases.targets) this.link(block, block.successors, target);
    for (let h = 0; h < last.handlers.length; h++) this.link(block, block.handlers, last.handlers[h].target);
  }

  private link(from: OpenBlock, edges: OpenBlock[], target: number): void {
    const to = this.owners[target];
    // A block's edges are added together, so a repeat shows at the end of the target's list.
    const isRepeat = to.predecessors.at(-1) === from;
    if (!isRepeat) to.predecessors.push(from);
    // The next block may be a handler as well as the successor.
    if (!isRepeat || (target === from.end && !edges.includes(to))) edges.push(to);
  }
}
