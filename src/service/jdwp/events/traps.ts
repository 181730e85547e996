import type { Instruction } from "../../../formats/dex/instructions.ts";
import type { Address } from "../../../heap/views.ts";
import type { WasmInterpreter } from "../../../interpreter/interpreter.ts";
import { codeOf } from "../../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../../runtime/classes/members.ts";
import { intrinsicKeyOf } from "../../../runtime/emit/intrinsics.ts";
import { MethodRecord } from "../../../runtime/layout.ts";
import { cellOf } from "../../../runtime/stack.ts";
import type { Vm } from "../../../runtime/vm.ts";

/** Says where something wants to be told that an instruction is about to run. */
export interface Selector {
  /** The only methods that it can select from, if it knows them. */
  readonly methods?: readonly RuntimeMethod[] | undefined;
  /** Undefined if it selects nothing in the method. */
  select(method: RuntimeMethod): ((instruction: Instruction, index: number) => boolean) | undefined;
}

interface Trap<Owner> {
  /** The handler that the cell would have. */
  op: number;
  readonly owners: Set<Owner>;
}

/**
 * A trapped cell looks unlinked, so the interpreter asks the runtime each time it gets there, and all other cells cost
 * what they always do. A method with a trap stays in the interpreter.
 */
export class Traps<Owner> {
  private readonly traps = new Map<Address, Trap<Owner>>();
  private readonly owned = new Map<Owner, { selector: Selector; cells: Map<Address, RuntimeMethod> }>();
  private readonly trapCounts = new Map<RuntimeMethod, number>();
  private readonly linkOp: number;
  private readonly ops: Uint16Array;

  constructor(private readonly vm: Vm) {
    this.linkOp = (vm.interpreter as WasmInterpreter).cells.ops.link;
    this.ops = vm.views.u16;
  }

  /** Replaces the owner's traps. */
  arm(owner: Owner, selector: Selector): void {
    this.disarm(owner);
    this.owned.set(owner, { selector, cells: new Map() });
    const methodsBefore = this.trapCounts.size;
    for (const method of selector.methods ?? this.vm.linker.allClasses().flatMap((cls) => cls.methods)) {
      if (method.word(MethodRecord.Code) !== method.record) this.armIn(method, owner);
    }
    if (this.trapCounts.size > methodsBefore) this.vm.jit?.invalidateAll("the debugger has set a trap");
  }

  methodPrepared(method: RuntimeMethod): void {
    for (const [owner, { selector }] of this.owned)
      if (selector.methods?.includes(method) ?? true) this.armIn(method, owner);
  }

  disarm(owner: Owner): void {
    for (const [cell, method] of this.owned.get(owner)?.cells ?? []) {
      const { op, owners } = this.traps.get(cell)!;
      owners.delete(owner);
      if (owners.size > 0) continue;
      this.traps.delete(cell);
      if (this.ops[cell >> 1] === this.linkOp) this.ops[cell >> 1] = op;
      this.count(method, -1);
    }
    this.owned.delete(owner);
  }

  ownersAt(cell: Address): ReadonlySet<Owner> | undefined {
    return this.traps.get(cell)?.owners;
  }

  /** Returns the handler that runs the cell's instruction, and leaves the trap in place. */
  pass(cell: Address, link: () => number): number {
    const trap = this.traps.get(cell);
    if (!trap) return this.ops[cell >> 1] === this.linkOp ? link() : this.ops[cell >> 1];
    if (trap.op !== this.linkOp) return trap.op;
    const op = link();
    [trap.op, this.ops[cell >> 1]] = [this.ops[cell >> 1], this.linkOp];
    return op;
  }

  private armIn(method: RuntimeMethod, owner: Owner): void {
    if (method.def.codeOffset === 0 || method.owner.isHidden || intrinsicKeyOf(method) !== undefined) return;
    const { selector, cells } = this.owned.get(owner)!;
    const isSelected = selector.select(method);
    if (!isSelected) return;
    codeOf(method).instructions.forEach((instruction, index) => {
      if (!isSelected(instruction, index)) return;
      const cell = cellOf({ method, index });
      if (!this.traps.has(cell)) {
        this.traps.set(cell, { op: this.ops[cell >> 1], owners: new Set() });
        this.ops[cell >> 1] = this.linkOp;
        this.count(method, 1);
      }
      this.traps.get(cell)!.owners.add(owner);
      cells.set(cell, method);
    });
  }

  private count(method: RuntimeMethod, change: number): void {
    const count = (this.trapCounts.get(method) ?? 0) + change;
    method.isTrapped = count > 0;
    if (count > 0) return void this.trapCounts.set(method, count);
    this.trapCounts.delete(method);
    // The compiler has put off hearing of it again.
    method.setWord(MethodRecord.Calls, Math.max(0, method.word(MethodRecord.Calls)));
  }
}
