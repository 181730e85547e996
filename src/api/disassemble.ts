import { disassembleClass } from "../formats/dex/disassemble.ts";
import { requireClass } from "./class-lookup.ts";
import { openInput } from "./class-path.ts";
import type { Input } from "./input.ts";

/** Yields the text of each class in turn, or of the one named. Class files are shown as the dex that would run. */
export function* disassemble(inputs: readonly Input[], className?: string): Generator<string> {
  const sources = inputs.map(openInput);
  if (className !== undefined) yield disassembleClass(requireClass(sources, className));
  else for (const source of sources) for (const classDef of source.classes()) yield disassembleClass(classDef);
}
