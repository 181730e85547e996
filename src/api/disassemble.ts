import { disassembleClass } from "../formats/dex/disassemble.ts";
import { InputError } from "../formats/errors.ts";
import { namesOf, requireClass } from "./class-lookup.ts";
import { openInput } from "./class-path.ts";
import type { Input } from "./input.ts";

/** Yields the text of each class in turn, or of the one named. Class files are shown as the dex that would run. */
export function* disassemble(inputs: readonly Input[], className?: string): Generator<string> {
  const sources = inputs.map(openInput);
  if (sources.every((source) => source.classNames().length === 0)) {
    throw new InputError("no-classes", {
      problem: `There are no classes in ${namesOf(sources)}.`,
      remedy: "Pass a file that holds code. Of a split app, that is base.apk.",
    });
  }
  if (className !== undefined) yield disassembleClass(requireClass(sources, className));
  else for (const source of sources) for (const classDef of source.classes()) yield disassembleClass(classDef);
}
