import { CodeBuilder } from "../../formats/classfile/code-builder.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import { type Code, newLabel } from "../../formats/classfile/model.ts";
import { isReturn, isStore } from "../code/stack-effects.ts";

const OBJECT = "Ljava/lang/Object;";

/** Makes a synchronized method's locking explicit. `lockedClass` is its class if it is static. */
export function addMonitor(body: Code, lockedClass: string | undefined, parameterSlots: number): Code {
  const code = new CodeBuilder();
  const keepsReceiver =
    lockedClass === undefined && !body.instructions.some(({ op, local }) => isStore(op) && local === 0);
  const lock = keepsReceiver
    ? 0
    : body.instructions.reduce((free, { local }) => Math.max(free, local + 2), parameterSlots);
  const [start, release] = [newLabel(), newLabel()];

  const firstLine = body.instructions.find(({ line }) => line !== 0)?.line ?? 0;
  code.op(Op.Nop, { line: firstLine });
  if (lockedClass !== undefined) code.constant({ kind: "class", value: lockedClass }).store(OBJECT, lock);
  else if (!keepsReceiver) code.load(OBJECT, 0).store(OBJECT, lock);
  code.load(OBJECT, lock).op(Op.Monitorenter).place(start);
  for (const instruction of body.instructions) {
    if (isReturn(instruction.op)) code.op(Op.Aload, { local: lock, line: instruction.line }).op(Op.Monitorexit);
    code.place(instruction);
  }
  code.place(release).op(Op.Aload, { local: lock, line: firstLine }).op(Op.Monitorexit).op(Op.Athrow);
  for (const handler of body.handlers) code.catch(handler);
  return code.catch({ start, end: release, handler: release, type: undefined }).build();
}
