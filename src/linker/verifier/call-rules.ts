// The rules for the invoke instructions.

import { slotsOf } from "../../formats/classfile/descriptors.ts";
import type { DexFile } from "../../formats/dex/dex-file.ts";
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { MethodId, Proto } from "../../formats/dex/records.ts";
import type { Frame } from "./frame.ts";
import { THIS } from "./register-types.ts";

const POLYMORPHIC_OWNERS = ["Ljava/lang/invoke/MethodHandle;", "Ljava/lang/invoke/VarHandle;"];
/** The VM lays these out itself, so no superclass's constructor can finish one. */
const VM_MADE_CLASSES = ["Ljava/lang/String;", "Ljava/lang/Class;"];

/** The type of the call that an invoke makes, without its receiver. */
export function protoOfCall(dex: DexFile, { operation, index, protoIndex }: Instruction): Proto {
  if (operation === "invoke-custom") return dex.callSiteProto(index);
  return operation === "invoke-polymorphic" ? dex.proto(protoIndex) : dex.method(index).proto;
}

export function checkCall(frame: Frame, dex: DexFile, call: Instruction, callerClass: string): void {
  const { operation, args } = call;
  const { parameters } = protoOfCall(dex, call);
  let position = operation === "invoke-static" || operation === "invoke-custom" ? 0 : 1;
  const hasReceiver = position === 1;
  const expected = parameters.reduce((sum, parameter) => sum + slotsOf(parameter), position);
  if (args.length !== expected) frame.fail(`${operation} passes ${args.length} registers instead of ${expected}`);

  for (const parameter of parameters) {
    const register = args[position];
    const slots = slotsOf(parameter);
    if (slots === 2 && args[position + 1] !== register + 1)
      frame.fail(`the wide argument in v${register} is not a pair`);
    frame.readAs(register, parameter);
    position += slots;
  }
  if (operation === "invoke-custom") return;

  const method = dex.method(call.index);
  if (method.name === "<init>" && operation === "invoke-direct") construct(frame, args[0], method);
  else if (method.name.startsWith("<")) frame.fail(`${operation} cannot call ${method.name}`);
  else if (hasReceiver) frame.readAs(args[0], method.owner);

  // The method that runs is chosen from the caller's superclass, which may lie below the class that is named.
  if (operation === "invoke-super") frame.readAs(args[0], callerClass);
  if (operation === "invoke-polymorphic" && !POLYMORPHIC_OWNERS.includes(method.owner)) {
    frame.fail(`invoke-polymorphic cannot call a method of ${method.owner}`);
  }
}

/** As on ART, a superclass's constructor will do: R8 relies on it when it inlines constructors. */
function construct(frame: Frame, register: number, { owner, proto }: MethodId): void {
  const { cells, types } = frame;
  const receiver = frame.referenceIn(register);
  if (receiver?.allocation === undefined) frame.mismatch(register, "an unconstructed object");
  const [descriptor] = receiver.descriptors;
  if (proto.returnType !== "V") frame.fail("a constructor returns a value");
  const skipsOwnConstructor = owner !== descriptor && receiver.allocation !== THIS;
  if (skipsOwnConstructor && VM_MADE_CLASSES.includes(descriptor)) frame.mismatch(register, `a new ${owner}`);
  frame.requireFit(register, receiver.descriptors, owner);
  const unconstructed = cells[register];
  const constructed = types.of(descriptor);
  for (let alias = 0; alias < cells.length; alias++) if (cells[alias] === unconstructed) cells[alias] = constructed;
  if (receiver.allocation === THIS) frame.markThisConstructed();
}
