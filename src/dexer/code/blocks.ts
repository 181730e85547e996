import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { Code, Instruction, Label } from "../../formats/classfile/model.ts";
import { malformed, type WorkBudget } from "../code-error.ts";
import { fallsThrough } from "./stack-effects.ts";

export interface Handler {
  readonly type: string | undefined;
  readonly block: StackBlock;
}

/** A run of stack code with one entry, one exit and one list of handlers. It holds no labels, and may be empty. */
export interface StackBlock {
  readonly index: number;
  /** Indices into `StackGraph.instructions`; `end` is exclusive. */
  readonly start: number;
  end: number;
  /** In the order in which they are tried, without those that an earlier one hides. */
  readonly handlers: Handler[];
}

/** A method's stack code, cut into blocks in their original order. */
export class StackGraph {
  readonly instructions: Instruction[] = [];
  readonly blocks: StackBlock[] = [];
  private readonly blocksByLabel = new Map<Label, StackBlock>();

  constructor(code: Code, budget: WorkBudget) {
    let block = this.startBlock();
    for (const instruction of code.instructions) {
      if (instruction.op === Op.Label) {
        if (block.end > block.start) block = this.startBlock();
        this.blocksByLabel.set(instruction, block);
      } else {
        block.end = this.instructions.push(instruction);
        if (instruction.target !== undefined || !fallsThrough(instruction.op)) block = this.startBlock();
      }
    }
    for (const { start, end, handler, type } of code.handlers) {
      const entry = { type, block: this.blockAt(handler) };
      for (let index = this.blockAt(start).index, last = this.blockAt(end).index; index < last; index++) {
        const { handlers } = this.blocks[index];
        budget.spend(8 + handlers.length);
        if (!handlers.some((earlier) => earlier.type === undefined || earlier.type === type)) handlers.push(entry);
      }
    }
  }

  private startBlock(): StackBlock {
    const start = this.instructions.length;
    const block = { index: this.blocks.length, start, end: start, handlers: [] };
    this.blocks.push(block);
    return block;
  }

  blockAt(label: Label): StackBlock {
    return this.blocksByLabel.get(label) ?? malformed("it refers to a label that it does not place");
  }

  next(block: StackBlock): StackBlock {
    return this.blocks[block.index + 1] ?? malformed("execution runs off its end");
  }

  /** Exceptions aside. */
  successors(block: StackBlock): StackBlock[] {
    if (block.end === block.start) return [this.next(block)];
    const { op, target, cases } = this.instructions[block.end - 1];
    const successors = cases?.map((entry) => this.blockAt(entry.target)) ?? [];
    if (target !== undefined) successors.push(this.blockAt(target));
    if (fallsThrough(op)) successors.push(this.next(block));
    return successors;
  }
}
