// Writes a method's cells. An instruction that names anything starts as "link", and is finished when it first runs.
import type { ArrayData, Instruction, SwitchCases } from "../formats/dex/instructions.ts";
import { arrayDataOffset } from "../heap/shape.ts";
import type { Address } from "../heap/views.ts";
import type { MethodCode } from "../linker/flow/method-code.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { isArithmetic } from "../runtime/emit/arithmetic.ts";
import { CELL_BYTES, Frame } from "../runtime/layout.ts";
import type { Vm } from "../runtime/vm.ts";
import { Cell, LISTED_ARGUMENTS, SwitchCase } from "./cells.ts";
import type { InterpreterCode } from "./module.ts";

/** Whether a call's registers fit its cell one by one. If not, they are a range. */
export const isListed = ({ args }: Instruction): boolean =>
  args.length <= LISTED_ARGUMENTS && args.every((each) => each < 256);

export class CellWriter {
  constructor(
    private readonly vm: Vm,
    readonly ops: InterpreterCode["ops"],
  ) {}

  setOp(cell: Address, name: string): void {
    this.vm.views.u16[cell >> 1] = this.ops[name];
  }

  setWord(cell: Address, field: Cell, value: number): void {
    this.vm.views.i32[(cell + field) >> 2] = value;
  }

  /** The one cell of a native or an intrinsic. */
  writeStub(method: RuntimeMethod, op: string): Address {
    const cell = this.vm.metadata.allocate(CELL_BYTES);
    this.setOp(cell, op);
    this.setWord(cell, Cell.X, method.record);
    return cell;
  }

  writeMethod(method: RuntimeMethod, { instructions, registers }: MethodCode): Address {
    const entry = this.vm.metadata.allocate((instructions.length + 1) * CELL_BYTES);
    this.setEntryOp(entry, method);
    this.setWord(entry, Cell.X, method.record);
    this.setWord(entry, Cell.Y, Frame.Registers + 4 * registers);
    const first = entry + CELL_BYTES;
    for (let i = 0; i < instructions.length; i++) {
      const cell = first + i * CELL_BYTES;
      this.setOp(cell, this.writeOperands(cell, instructions[i], first));
    }
    return entry;
  }

  /** To the interpreter, a hooked method is a native one. */
  setEntryOp(entry: Address, method: RuntimeMethod): void {
    if (method.hook) this.setOp(entry, "native");
    else this.setOp(entry, method.isUninterruptible ? "enter-uninterrupted" : "enter");
  }

  /** Returns the name of the handler. */
  private writeOperands(cell: Address, instruction: Instruction, first: Address): string {
    const { u16 } = this.vm.views;
    const { operation, spec, target, cases, arrayData } = instruction;
    if (operation.startsWith("invoke")) return this.writeArguments(cell, instruction);
    u16[(cell + Cell.A) >> 1] = instruction.a;
    u16[(cell + Cell.B) >> 1] = instruction.b;
    u16[(cell + Cell.C) >> 1] = instruction.c;
    if (operation === "filled-new-array") this.writeElementRegisters(cell, instruction.args);
    if (spec.pool !== undefined) return "link";
    if (cases) return this.writeCases(cell, cases, first);
    if (arrayData) return this.writeArrayData(cell, arrayData);
    this.setWord(cell, Cell.X, target >= 0 ? first + target * CELL_BYTES : instruction.literal);
    this.setWord(cell, Cell.Y, instruction.literalHigh);
    const isLiteral = (spec.format === "22b" || spec.format === "22s") && isArithmetic(operation);
    return isLiteral ? `${operation}/literal` : operation;
  }

  private writeArguments(cell: Address, instruction: Instruction): string {
    const { u8, u16 } = this.vm.views;
    const { args } = instruction;
    if (isListed(instruction)) {
      // On shared memory, `set` is a call into the engine.
      for (let i = 0; i < args.length; i++) u8[cell + Cell.Arguments + LISTED_ARGUMENTS - args.length + i] = args[i];
      u8[cell + Cell.Receiver] = args[0] ?? 0;
    } else {
      u16[(cell + Cell.A) >> 1] = args[0];
      u16[(cell + Cell.B) >> 1] = args.length;
    }
    return "link";
  }

  private writeElementRegisters(cell: Address, registers: readonly number[]): void {
    const list = this.vm.metadata.allocate(2 * registers.length);
    this.vm.views.u16.set(registers, list >> 1);
    this.vm.views.u16[(cell + Cell.A) >> 1] = registers.length;
    this.setWord(cell, Cell.Y, list);
  }

  private writeCases(cell: Address, { keys, targets }: SwitchCases, first: Address): string {
    const { i32 } = this.vm.views;
    const table = this.vm.metadata.allocate(keys.length * SwitchCase.Bytes);
    for (let i = 0; i < keys.length; i++) {
      i32[(table + i * SwitchCase.Bytes + SwitchCase.Key) >> 2] = keys[i];
      i32[(table + i * SwitchCase.Bytes + SwitchCase.Target) >> 2] = first + targets[i] * CELL_BYTES;
    }
    this.setWord(cell, Cell.X, table);
    this.setWord(cell, Cell.CaseCount, keys.length);
    this.setWord(cell, Cell.FirstKey, keys[0]);
    return keys.at(-1)! - keys[0] === keys.length - 1 ? "packed-switch" : "sparse-switch";
  }

  private writeArrayData(cell: Address, { width, count, bytes }: ArrayData): string {
    const copy = this.vm.metadata.allocate(bytes.length);
    this.vm.views.u8.set(bytes, copy);
    this.vm.views.u16[(cell + Cell.B) >> 1] = arrayDataOffset(Math.log2(width));
    this.setWord(cell, Cell.X, copy);
    this.setWord(cell, Cell.Y, count);
    this.setWord(cell, Cell.Z, bytes.length);
    return "fill-array-data";
  }
}
