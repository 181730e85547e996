// A client names a variable by its slot. As in a class file, `this` and the parameters take the first slots; any other
// variable's comes from its register.
import { isReferenceType, slotsOf } from "../../formats/classfile/descriptors.ts";
import type { CodeItem } from "../../formats/dex/code-item.ts";
import type { Variable } from "../../formats/dex/debug-info.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { MethodCode } from "../../linker/flow/method-code.ts";
import { codeOf } from "../../linker/method-bodies.ts";
import { Frame } from "../../runtime/layout.ts";
import type { Value } from "../../runtime/natives.ts";
import type { Vm } from "../../runtime/vm.ts";
import { type DebugFrame, hasRegisters } from "./frames.ts";
import { ErrorCode, refuse } from "./protocol.ts";

/** A parameter keeps its slot when the code moves it to another register. */
export function slotOf(variable: Variable, all: readonly Variable[], { registers, ins }: CodeItem): number {
  const firstIn = registers - ins;
  const parameter = all.find(
    ({ name, type, startPc, register }) =>
      name === variable.name && type === variable.type && startPc === 0 && register >= firstIn,
  );
  return parameter ? parameter.register - firstIn : ins + variable.register;
}

export const registerOf = (frame: Address, register: number): Address => frame + Frame.Registers + 4 * register;

/** NULL in a static or native method, and where the code has reused the register. */
export function receiverOf(vm: Vm, frame: DebugFrame): Ref {
  const receiver = hasRegisters(vm, frame) ? codeOf(frame.method).keepVariables().receiver : undefined;
  return receiver === undefined ? NULL : vm.views.loadRef(registerOf(frame.address, receiver));
}

/** A variable that is in scope in an interpreted frame. */
export class Local {
  readonly type: string;
  private readonly register: number;
  private readonly code: MethodCode;
  /** Code is not written to expect a change in any other register. */
  private readonly isNamed: boolean;

  constructor(
    private readonly vm: Vm,
    private readonly frame: DebugFrame,
    slot: number,
  ) {
    if (!hasRegisters(vm, frame)) refuse(ErrorCode.OpaqueFrame);
    this.code = codeOf(frame.method);
    const flow = this.code.keepVariables();
    const named = flow.variablesAt(frame.index).find((each) => slotOf(each, flow.variables, this.code.item) === slot);
    ({ register: this.register, type: this.type } = named ?? this.unchangedArgument(slot));
    this.isNamed = named !== undefined && named.register !== flow.receiver;
    const isReference = this.code.referencesAt(frame.index).includes(this.register);
    if (isReference !== isReferenceType(this.type)) refuse(ErrorCode.InvalidSlot);
  }

  read(): Value {
    return this.vm.values.read(this.type, registerOf(this.frame.address, this.register));
  }

  write(value: Value): void {
    if (!this.isNamed) refuse(ErrorCode.InvalidSlot);
    this.vm.values.write(this.type, registerOf(this.frame.address, this.register), value);
  }

  private unchangedArgument(slot: number): { register: number; type: string } {
    const { code } = this;
    const { method } = this.frame;
    const types = [...(method.isStatic ? [] : [method.owner.descriptor]), ...method.proto.parameters];
    const type = types.flatMap((each) => (slotsOf(each) === 2 ? [each, undefined] : [each]))[slot];
    const register = code.registers - code.ins + slot;
    const words = [register, register + slotsOf(type ?? "I") - 1];
    const isKept = type !== undefined && words.every((word) => code.keepVariables().unchanged.includes(word));
    return isKept ? { register, type } : refuse(ErrorCode.InvalidSlot);
  }
}
