import type { Code } from "../../formats/classfile/model.ts";
import { assemble } from "../../formats/dex-writer/assembler.ts";
import { triesFit } from "../../formats/dex-writer/code-items.ts";
import type { OutputCode } from "../../formats/dex-writer/model.ts";
import { malformed, tooLarge, type WorkBudget } from "../code-error.ts";
import { withVariables } from "../variables.ts";
import { allocateRegisters } from "./allocate.ts";
import { StackGraph } from "./blocks.ts";
import type { ClassContext } from "./class-context.ts";
import { Frames } from "./frames.ts";
import {
  kindOfType,
  MAX_ARGUMENT_WORDS,
  Space,
  slotOf,
  type VirtualRegister,
  virtualRegister,
  wordsOf,
} from "./registers.ts";
import { typeOfDescriptor } from "./stack-effects.ts";
import { clearStaleReferences } from "./stale-references.ts";
import { Translator } from "./translate.ts";

/**
 * `code` must already be desugared. `parameterTypes` starts with the receiver's, if there is one. `original` is what
 * `keepVariables` made the code from.
 */
export function convertCode(
  code: Code,
  parameterTypes: readonly string[],
  context: ClassContext,
  budget: WorkBudget,
  original?: Code,
): OutputCode {
  let nextSlot = 0;
  const parameters = parameterTypes.map((type) => {
    const kind = kindOfType(typeOfDescriptor(type));
    nextSlot += wordsOf(kind);
    return virtualRegister(Space.Local, nextSlot - wordsOf(kind), kind);
  });
  if (nextSlot > MAX_ARGUMENT_WORDS) malformed(`its parameters take more than ${MAX_ARGUMENT_WORDS} slots`);

  const graph = new StackGraph(code, budget);
  const frames = new Frames(graph, parameterTypes, budget);
  const isReassigned = (parameter: VirtualRegister): boolean => frames.storedSlots.has(slotOf(parameter));
  const untypedLocals = parameters.filter(
    (parameter, index) => parameterTypes[index] === "Ljava/lang/Object;" && !isReassigned(parameter),
  );
  const blocks = new Translator(graph, frames, context, untypedLocals, original !== undefined).translate();
  const layout = allocateRegisters(blocks, parameters, isReassigned);
  clearStaleReferences(blocks, layout.temporaries(), budget);
  const assembled = assemble(blocks, layout);
  if (!triesFit(assembled.tries)) tooLarge("it has more exception handlers than dex can index");
  return original ? withVariables(assembled, original, layout) : assembled;
}
