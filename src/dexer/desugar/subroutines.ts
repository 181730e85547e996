// Removes `jsr` and `ret`, which dex lacks, by giving each call its own copy of the subroutine.

import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import {
  type Code,
  type ExceptionHandler,
  type Instruction,
  instruction,
  type Label,
  newLabel,
} from "../../formats/classfile/model.ts";
import { fallsThrough } from "../code/stack-effects.ts";
import { malformed, tooLarge, type WorkBudget } from "../code-error.ts";

const MAX_INSTRUCTIONS = 500_000;

/** One call of a subroutine, or the method's body. */
interface Copy {
  readonly caller: Copy | undefined;
  /** Which instructions the subroutine can reach, the subroutines that it calls aside. */
  readonly reaches: Uint8Array;
  /** The local that holds the return address, and where that points. */
  readonly addressLocal: number;
  readonly returnTo: Label | undefined;
  readonly labels: Map<Label, Label>;
}

export function inlineSubroutines(code: Code, budget: WorkBudget): Code {
  return new Inliner(code, budget).inline();
}

class Inliner {
  private readonly positions = new Map<Label, number>();
  private readonly reachByEntry = new Map<number, Uint8Array>();
  private readonly copies: Copy[] = [];
  private readonly instructions: Instruction[] = [];
  private readonly handlers: ExceptionHandler[] = [];

  constructor(
    private readonly code: Code,
    private readonly budget: WorkBudget,
  ) {
    for (const [position, label] of code.instructions.entries()) this.positions.set(label, position);
  }

  inline(): Code {
    this.newCopy(0, undefined, undefined);
    // Writing a copy appends those of the subroutines that it calls.
    for (const copy of this.copies) this.write(copy);
    return { instructions: this.instructions, handlers: this.handlers };
  }

  private newCopy(entry: number, caller: Copy | undefined, returnTo: Label | undefined): Copy {
    this.budget.spend(8 * this.code.instructions.length);
    const reaches = this.reachByEntry.get(entry) ?? this.findReach(entry);
    this.reachByEntry.set(entry, reaches);
    for (let outer = caller; outer !== undefined; outer = outer.caller) {
      if (outer.reaches[entry] === 1) malformed("a subroutine calls itself, or is entered without a call");
    }
    const first = this.code.instructions[entry + 1];
    const addressLocal = first?.op === Op.Astore ? first.local : -1;
    const copy = { caller, reaches, addressLocal, returnTo, labels: new Map() };
    this.copies.push(copy);
    return copy;
  }

  private findReach(entry: number): Uint8Array {
    const { instructions, handlers } = this.code;
    const reaches = new Uint8Array(instructions.length);
    const pending = [entry];
    for (let position = pending.pop(); position !== undefined; position = pending.pop()) {
      if (position >= instructions.length || reaches[position] === 1) continue;
      reaches[position] = 1;
      const { op, target, cases } = instructions[position];
      if (fallsThrough(op)) pending.push(position + 1);
      if (target !== undefined && op !== Op.Jsr) pending.push(this.positions.get(target)!);
      for (const entry of cases ?? []) pending.push(this.positions.get(entry.target)!);
      this.budget.spend(1 + handlers.length);
      for (const { start, end, handler } of handlers) {
        const covers = this.positions.get(start)! < position && position < this.positions.get(end)!;
        if (covers) pending.push(this.positions.get(handler)!);
      }
    }
    return reaches;
  }

  /** Code that a caller reaches too is the outermost such caller's: jumping there leaves the subroutine. */
  private ownerOf(position: number, copy: Copy): Copy | undefined {
    let owner: Copy | undefined;
    for (let outer: Copy | undefined = copy; outer !== undefined; outer = outer.caller) {
      this.budget.spend(1);
      if (outer.reaches[position] === 1) owner = outer;
    }
    return owner;
  }

  private labelIn(copy: Copy, original: Label): Label {
    const label = copy.labels.get(original) ?? newLabel();
    copy.labels.set(original, label);
    return label;
  }

  private destination(copy: Copy, original: Label): Label {
    return this.labelIn(this.ownerOf(this.positions.get(original)!, copy) ?? copy, original);
  }

  private write(copy: Copy): void {
    const out = this.instructions;
    let wasOwn = false;
    for (const [position, original] of this.code.instructions.entries()) {
      const isOwn = this.ownerOf(position, copy) === copy;
      if (original.op === Op.Label) {
        if (wasOwn && !isOwn) out.push(instruction(Op.Goto, { target: this.destination(copy, original) }));
        out.push(this.labelIn(copy, original));
      } else if (isOwn) {
        this.writeInstruction(copy, original);
      }
      wasOwn = isOwn;
    }
    if (out.length > MAX_INSTRUCTIONS) tooLarge(`its subroutines expand to over ${MAX_INSTRUCTIONS} instructions`);
    for (const { start, end, handler, type } of this.code.handlers) {
      const range = { start: this.labelIn(copy, start), end: this.labelIn(copy, end) };
      this.handlers.push({ ...range, handler: this.destination(copy, handler), type });
    }
  }

  private writeInstruction(copy: Copy, original: Instruction): void {
    const out = this.instructions;
    const { op, target, cases, line, local } = original;
    if (op === Op.Jsr) {
      const returnTo = newLabel();
      const callee = this.newCopy(this.positions.get(target!)!, copy, returnTo);
      // Null stands in for the return address, which the subroutine stores.
      out.push(instruction(Op.AconstNull, { line }), instruction(Op.Goto, { target: this.labelIn(callee, target!) }));
      out.push(returnTo);
    } else if (op === Op.Ret) {
      let returning: Copy | undefined = copy;
      while (returning?.caller !== undefined && returning.addressLocal !== local) returning = returning.caller;
      const returnTo = returning?.returnTo ?? copy.returnTo ?? malformed("it has a ret outside any subroutine");
      out.push(instruction(Op.Goto, { line, target: returnTo }));
    } else {
      out.push(
        instruction(op, {
          ...original,
          target: target && this.destination(copy, target),
          cases: cases?.map((entry) => ({ key: entry.key, target: this.destination(copy, entry.target) })),
        }),
      );
    }
  }
}
