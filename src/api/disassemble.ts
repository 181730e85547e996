import { protoOf } from "../formats/classfile/descriptors.ts";
import type { ClassDef } from "../formats/dex/dex-file.ts";
import { disassembleClass } from "../formats/dex/disassemble.ts";
import { InputError } from "../formats/errors.ts";
import type { Mapping } from "../formats/r8-mapping.ts";
import { descriptorOfBinaryName } from "../runtime/classes/names.ts";
import { namesOf, requireClass } from "./inputs/class-lookup.ts";
import { openInput } from "./inputs/class-path.ts";
import type { Input } from "./inputs/input.ts";
import { type SourceNames, sourceNamesOf } from "./source-names.ts";

/** Yields the text of each class in turn, or of the one named. Class files are shown as the dex that would run. */
export function* disassemble(inputs: readonly Input[], className?: string, mapping?: Mapping): Generator<string> {
  const sources = inputs.map(openInput);
  if (sources.every((source) => source.classNames().length === 0)) {
    throw new InputError("no-classes", {
      problem: `There are no classes in ${namesOf(sources)}.`,
      remedy: "Pass a file that holds code. Of a split app, that is base.apk.",
    });
  }
  const textOf = (classDef: ClassDef): string =>
    mapping
      ? restoreNames(disassembleClass(classDef), classDef.descriptor, sourceNamesOf(mapping))
      : disassembleClass(classDef);
  if (className !== undefined) yield textOf(requireClass(sources, mapping?.shrunkClassName(className) ?? className));
  else for (const source of sources) for (const classDef of source.classes()) yield textOf(classDef);
}

const TYPE = String.raw`\[*(?:[ZBCSIJFDV]|L[^;\s]+;)`;
const QUOTED = String.raw`"(?:\\.|[^"\\])*"`;
/** A string, which stays as it is; a member that is declared or named, with its type; or a class. */
const NAMED = new RegExp(
  String.raw`${QUOTED}|(?:^(\.(?:field|method) (?:\S+ )*?)|(L[^;\s]+;)->)([^\s:(]+)(:${TYPE}|\((?:${TYPE})*\)${TYPE})|L[^;\s"]+;`,
  "gm",
);

function restoreNames(text: string, descriptor: string, names: SourceNames): string {
  const restored = (types: string): string =>
    types.replace(/L[^;]+;/g, (type) => descriptorOfBinaryName(names.type(type)));
  return text.replace(NAMED, (all, directive?: string, named?: string, name?: string, type = "") => {
    if (name === undefined) return all[0] === '"' ? all : restored(all);
    const owner = named ?? descriptor;
    const original =
      type[0] === ":"
        ? names.field({ owner, name, type: type.slice(1) })
        : names.method({ owner, name, proto: protoOf(type) });
    return `${directive ?? `${restored(owner)}->`}${original}${restored(type)}`;
  });
}
