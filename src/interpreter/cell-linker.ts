import type { Instruction } from "../formats/dex/instructions.ts";
import type { Address } from "../heap/views.ts";
import { linkDynamicConstant, linkDynamicSite } from "../linker/dynamic/index.ts";
import { calledMethod } from "../linker/flow/string-init.ts";
import { type Call, resolveCall, resolveField, resolveInstantiable, resolveType } from "../linker/resolution.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { ClassRecord, Global } from "../runtime/layout.ts";
import type { Vm } from "../runtime/vm.ts";
import { type CellWriter, isListed } from "./cell-writer.ts";
import { Cell, ReceiverProfile } from "./cells.ts";

interface Linkage {
  readonly op: string;
  readonly operand: number;
  /** The class that must be initialised before the instruction runs. */
  readonly needs?: RuntimeClass;
}

/**
 * Finishes a "link" cell, and returns the number of the handler that now runs it. While a class is being initialised
 * its uses stay unlinked, so that other threads still wait for it.
 */
export function linkCell(
  vm: Vm,
  writer: CellWriter,
  method: RuntimeMethod,
  instruction: Instruction,
  cell: Address,
): number {
  const { op, operand, needs } = resolve(vm, writer, method, instruction, cell);
  if (needs) vm.ensureInitialized(needs);
  writer.setWord(cell, Cell.X, operand);
  // Whoever runs a static method has already waited for its class.
  if (!needs || needs.isInitialized || (method.isStatic && needs === method.owner)) writer.setOp(cell, op);
  return writer.ops[op];
}

/** Leaves alone a cell that would need a class to be initialised or generated. */
export function linkCellAhead(
  vm: Vm,
  writer: CellWriter,
  method: RuntimeMethod,
  instruction: Instruction,
  cell: Address,
): void {
  const isDynamic = /^(const-method|invoke-polymorphic|invoke-custom)/.test(instruction.operation);
  if (isDynamic || vm.views.u16[cell >> 1] !== writer.ops.link) return;
  const { op, operand, needs } = resolve(vm, writer, method, instruction, cell);
  if (needs && !needs.isInitialized) return;
  writer.setWord(cell, Cell.X, operand);
  writer.setOp(cell, op);
}

function resolve(vm: Vm, writer: CellWriter, method: RuntimeMethod, instruction: Instruction, cell: Address): Linkage {
  const { linker } = vm;
  const { owner } = method;
  const { dex } = owner.def!;
  const { operation, index, spec } = instruction;
  const calling = ({ kind, method: target }: Call): Linkage => {
    const op = `invoke-${kind}${isListed(instruction) ? "" : "/range"}`;
    if (kind === "static") return { op, operand: target.record, needs: target.owner };
    if (kind !== "direct") writer.setWord(cell, Cell.Receivers, vm.metadata.allocate(ReceiverProfile.Bytes));
    return { op, operand: kind === "virtual" ? ClassRecord.Vtable + 4 * target.vtableIndex : target.record };
  };
  switch (operation) {
    case "const-string":
      return { op: "sget-object", operand: vm.strings.literalSlot(dex.string(index)) };
    case "const-class":
      return { op: "const", operand: resolveType(linker, owner, dex.type(index)).mirror };
    case "const-method-handle":
    case "const-method-type":
      return computeConstant(vm, writer, linkDynamicConstant(vm, method, instruction), cell);
    case "invoke-polymorphic":
    case "invoke-custom":
      return calling({ kind: "static", method: linkDynamicSite(vm, method, instruction) });
    case "new-instance": {
      const cls = resolveInstantiable(linker, owner, dex.type(index));
      return { op: operation, operand: cls.record, needs: cls };
    }
  }
  if (spec.pool === "type") return { op: operation, operand: resolveType(linker, owner, dex.type(index)).record };
  if (spec.pool === "method") return calling(resolveCall(linker, owner, calledMethod(dex.method(index)), operation));
  const field = resolveField(linker, owner, dex.field(index), operation);
  if (!spec.writes && field.isSurprisedBy(method)) {
    field.isRewritten = true;
    vm.jit?.invalidateAll(`${field} is final, but written`);
  }
  return field.isStatic
    ? { op: operation, operand: field.offset, needs: field.owner }
    : { op: operation, operand: field.offset };
}

/** Calls `producer` once, and links the cell to a root that holds its result. */
function computeConstant(vm: Vm, writer: CellWriter, producer: RuntimeMethod, cell: Address): never {
  const returned = (): void => {
    const slot = vm.roots.allocate(4);
    vm.heap.storeRef(slot, vm.views.loadRef(Global.Result));
    writer.setWord(cell, Cell.X, slot);
    writer.setOp(cell, "sget-object");
  };
  vm.ensureInitialized(producer.owner);
  return vm.stack.callThenRetry(producer, [], { returned });
}
