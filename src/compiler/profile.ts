// What the compiler is told of how a method runs.
import type { Instruction } from "../formats/dex/instructions.ts";
import type { Address } from "../heap/views.ts";
import { Cell, ReceiverProfile, SwitchCase } from "../interpreter/cells.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { MethodRecord } from "../runtime/layout.ts";
import { cellOf } from "../runtime/stack.ts";
import type { Position } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";

export interface Receivers {
  /** The most frequent first. */
  readonly rows: readonly { readonly cls: RuntimeClass; readonly count: number }[];
  /** Calls on classes for which there was no row. */
  readonly others: number;
}

export interface Profile {
  /** How often a branch or a goto jumped. */
  timesTaken(position: Position): number;
  /** How often a branch or a switch went on to the next instruction. */
  timesNotTaken(position: Position): number;
  timesCaseTaken(position: Position, caseIndex: number): number;
  /** `method` is what the call names, and `bound` a class that the receiver is known to have. */
  receivers(position: Position, method: RuntimeMethod, bound: RuntimeClass | undefined): Receivers;
  hasThrown(position: Position): boolean;
  /** Whether the method has been verified, and there is a profile of it. */
  covers(method: RuntimeMethod): boolean;
  /** Whether compiled code should leave rather than run the instruction. */
  stopsAt(position: Position, instruction: Instruction): boolean;
  /** Whether what the instruction names has been found. */
  isResolved(position: Position): boolean;
  /** Whether the instruction needs nothing more from the linker: not even to wait for a class's initialiser. */
  isLinked(position: Position): boolean;
  /** The address of a linked instruction's array data, or of the root that holds its constant. */
  dataOf(position: Position): Address;
}

/** Reads what the interpreter has recorded in a method's cells. */
export class CellProfile implements Profile {
  /** The cells that an exception has left. */
  readonly throwingCells = new Set<Address>();

  constructor(
    private readonly vm: Vm,
    readonly linkOp: number,
  ) {}

  timesTaken(position: Position): number {
    return this.word(position, Cell.Taken);
  }

  timesNotTaken(position: Position): number {
    return this.word(position, Cell.NotTaken);
  }

  covers(method: RuntimeMethod): boolean {
    return method.word(MethodRecord.Code) !== method.record;
  }

  dataOf(position: Position): Address {
    return this.word(position, Cell.X);
  }

  hasThrown(position: Position): boolean {
    return this.throwingCells.has(cellOf(position));
  }

  isLinked(position: Position): boolean {
    return this.vm.views.u16[cellOf(position) >> 1] !== this.linkOp;
  }

  stopsAt(position: Position, { spec }: Instruction): boolean {
    return spec.pool !== undefined && !this.isResolved(position);
  }

  isResolved(position: Position): boolean {
    return this.isLinked(position) || this.word(position, Cell.X) !== 0;
  }

  timesCaseTaken(position: Position, caseIndex: number): number {
    return this.vm.views.u32[(this.word(position, Cell.X) + caseIndex * SwitchCase.Bytes + SwitchCase.Taken) >> 2];
  }

  receivers(position: Position): Receivers {
    const { views, linker } = this.vm;
    const first = this.word(position, Cell.Receivers);
    const rows: Receivers["rows"][number][] = [];
    for (
      let row = first;
      row < first + ReceiverProfile.Others && views.u32[row >> 2] !== 0;
      row += ReceiverProfile.RowBytes
    ) {
      rows.push({ cls: linker.classAt(views.u32[row >> 2]), count: views.u32[(row + ReceiverProfile.Count) >> 2] });
    }
    return { rows: rows.sort((a, b) => b.count - a.count), others: views.u32[(first + ReceiverProfile.Others) >> 2] };
  }

  private word(position: Position, field: Cell): number {
    return this.vm.views.u32[(cellOf(position) + field) >> 2];
  }
}
