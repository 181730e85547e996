import { positionsOf } from "../../formats/dex/debug-info.ts";
import type { StackFrame } from "../../formats/r8-mapping.ts";
import type { Address } from "../../heap/views.ts";
import { framesInSource } from "../../runtime/inspection.ts";
import { cellOf } from "../../runtime/stack.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";

/** A line of a method, or with an empty file and line 0 something that is no guest code. */
export interface ProfileFrame {
  readonly name: string;
  /** With its package's folders. */
  readonly file: string;
  /** 0 if unknown. */
  readonly line: number;
  readonly firstLine: number;
}

/** Bounds what a sample costs in deep recursion. */
const MAX_DEPTH = 256;

export const labelFrame = (name: string): ProfileFrame => ({ name, file: "", line: 0, firstLine: 0 });

/** The innermost frames of a stack. Equal stacks are one object, so a sample seldom makes any. */
export class Stack {
  /** By cell. Most stacks have one caller, which needs no map. */
  private firstCell: Address = 0;
  private first: Stack | undefined;
  private others: Map<Address, Stack> | undefined;

  constructor(
    /** All but the outermost frame. */
    readonly inner?: Stack,
    readonly outermost?: Position,
  ) {}

  calledFrom(position: Position): Stack {
    const cell = cellOf(position);
    if (this.first === undefined) [this.firstCell, this.first] = [cell, new Stack(this, position)];
    if (cell === this.firstCell) return this.first;
    this.others ??= new Map();
    return this.others.get(cell) ?? this.others.set(cell, new Stack(this, position)).get(cell)!;
  }
}

/** Takes stacks quickly, and names their frames afterwards. */
export class Stacks {
  readonly empty = new Stack();
  private readonly framesByCell = new Map<Address, readonly ProfileFrame[]>();

  constructor(private readonly vm: Vm) {}

  /** Of the running thread, with its inlined frames. Empty if none is running. */
  current(): Stack {
    const { stack, scheduler } = this.vm;
    let [taken, depth] = [this.empty, 0];
    if (scheduler.current?.top !== 0) return taken;
    stack.walk(stack.top, (method, index) => {
      taken = taken.calledFrom({ method, index });
      return ++depth <= MAX_DEPTH;
    });
    return taken;
  }

  /** Innermost first. Equal frames of one place are one object. */
  framesOf(stack: Stack): ProfileFrame[] {
    const positions: Position[] = [];
    for (let each = stack; each.inner; each = each.inner) positions.push(each.outermost!);
    const frames: ProfileFrame[] = [];
    for (const position of positions.reverse().slice(0, MAX_DEPTH)) frames.push(...this.framesAt(position));
    return positions.length > MAX_DEPTH ? [...frames, labelFrame("(deeper calls)")] : frames;
  }

  private framesAt(position: Position): readonly ProfileFrame[] {
    const cell = cellOf(position);
    return this.framesByCell.get(cell) ?? this.framesByCell.set(cell, this.describe(position)).get(cell)!;
  }

  private describe(position: Position): ProfileFrame[] {
    const { def, owner } = position.method;
    // A mapping gives the lines of instructions, but not where an inlined method starts.
    const hasLines = def.codeOffset !== 0 && this.vm.options.mapping === undefined;
    const firstLine = (hasLines && positionsOf(owner.def!.dex.code(def.codeOffset))[0]?.line) || 0;
    return framesInSource(this.vm, position).map((frame) => ({
      name: `${frame.className}.${frame.method}`,
      file: pathOf(frame),
      line: frame.line > 0 ? frame.line : firstLine,
      firstLine,
    }));
  }
}

function pathOf({ className, sourceFile }: StackFrame): string {
  return sourceFile ? className.slice(0, className.lastIndexOf(".") + 1).replaceAll(".", "/") + sourceFile : "";
}
