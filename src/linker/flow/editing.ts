import { type Handler, Instruction } from "../../formats/dex/instructions.ts";
import { OPCODES, type OpcodeName } from "../../formats/dex/opcodes.ts";

export function synthesise(name: OpcodeName, pc: number, a = -1, b = -1): Instruction {
  const instruction = new Instruction(OPCODES[name], pc);
  instruction.a = a;
  instruction.b = b;
  return instruction;
}

/**
 * Replaces each instruction by one or more. Whatever led to it leads to the first of them. Targets in the
 * replacements are indices of the old list, and are changed in place.
 */
export function replaceInstructions(
  instructions: readonly Instruction[],
  replace: (instruction: Instruction, index: number) => readonly Instruction[],
): Instruction[] {
  const edited: Instruction[] = [];
  const newIndices = instructions.map((instruction, index) => {
    const newIndex = edited.length;
    for (const replacement of replace(instruction, index)) edited.push(replacement);
    return newIndex;
  });

  const movedHandlers = new Map<readonly Handler[], readonly Handler[]>();
  for (const instruction of edited) {
    const { target, cases, handlers } = instruction;
    if (target >= 0) instruction.target = newIndices[target];
    if (cases !== undefined) instruction.cases = { ...cases, targets: cases.targets.map((old) => newIndices[old]) };
    if (handlers.length === 0) continue;
    instruction.handlers =
      movedHandlers.get(handlers) ?? handlers.map((handler) => ({ ...handler, target: newIndices[handler.target] }));
    movedHandlers.set(handlers, instruction.handlers);
  }
  return edited;
}
