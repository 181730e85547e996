// Reads what the interpreter has recorded in a method's cells.
import type { Address } from "../heap/views.ts";
import { Cell, ReceiverProfile, SwitchCase } from "../interpreter/cells.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import { cellOf } from "../runtime/stack.ts";
import type { Position } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";

export interface Receivers {
  /** The most frequent first. */
  readonly rows: readonly { readonly cls: RuntimeClass; readonly count: number }[];
  /** Calls on classes for which there was no row. */
  readonly others: number;
}

export class Profile {
  /** The cells that an exception has left. */
  readonly throwingCells = new Set<Address>();

  constructor(
    private readonly vm: Vm,
    readonly linkOp: number,
  ) {}

  word(position: Position, field: Cell): number {
    return this.vm.views.u32[(cellOf(position) + field) >> 2];
  }

  hasThrown(position: Position): boolean {
    return this.throwingCells.has(cellOf(position));
  }

  /** Whether the instruction needs nothing more from the linker: not even to wait for a class's initialiser. */
  isLinked(position: Position): boolean {
    return this.vm.views.u16[cellOf(position) >> 1] !== this.linkOp;
  }

  /** Whether what the instruction names has been found. */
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
}
