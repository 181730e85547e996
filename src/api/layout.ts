import type { RuntimeName } from "../android/device.ts";
import { arrayLayout, instanceLayout, type ObjectLayout, stringLayout } from "../android/object-layout.ts";
import { Access } from "../formats/dex/access-flags.ts";
import type { ClassDef } from "../formats/dex/dex-file.ts";
import { InputError, UnsupportedError } from "../formats/errors.ts";
import { isAndroidApi } from "../linker/platform.ts";
import { binaryNameOf, PRIMITIVE_NAMES } from "../runtime/classes/names.ts";
import { STRING_DESCRIPTOR } from "../runtime/strings.ts";
import type { LibraryFiles } from "./boot.ts";
import { descriptorOfName, findClass, requireClass } from "./inputs/class-lookup.ts";
import { openInput } from "./inputs/class-path.ts";
import type { Input } from "./inputs/input.ts";
import { librarySource } from "./inputs/library-source.ts";

export interface Layouts extends Record<RuntimeName, ObjectLayout> {
  readonly className: string;
}

const MAX_ARRAY_LENGTH = 2 ** 31 - 1;

/** `name` is a class, an array such as `byte[4096]`, or a string in double quotes. */
export function layoutOf(inputs: readonly Input[], library: LibraryFiles, name: string): Layouts {
  const both = (className: string, layOut: (runtime: RuntimeName) => ObjectLayout): Layouts => ({
    className,
    art: layOut("art"),
    dalvik: layOut("dalvik"),
  });
  if (/^".*"$/s.test(name)) return both(name, (runtime) => stringLayout(runtime, name.slice(1, -1)));
  const sources = inputs.map(openInput);
  const platform = librarySource(library);
  const lookUp = (descriptor: string): ClassDef | undefined =>
    platform.findClass(descriptor) ?? findClass(sources, descriptor);
  const classNamed = (text: string): ClassDef => lookUp(descriptorOfName(text)) ?? requireClass(sources, text);

  const [, elementName, length] = /^([^[]+)\[(\d*)\]$/.exec(name) ?? [];
  if (elementName !== undefined) {
    if (Number(length) > MAX_ARRAY_LENGTH)
      throw refusal(`No array is as long as ${name}.`, `The limit is ${MAX_ARRAY_LENGTH}.`);
    const primitive = Object.keys(PRIMITIVE_NAMES).find(
      (letter) => letter !== "V" && PRIMITIVE_NAMES[letter] === elementName,
    );
    const element = primitive ?? classNamed(elementName).descriptor;
    return both(name, (runtime) => arrayLayout(runtime, element, Number(length)));
  }
  const cls = classNamed(name);
  const className = binaryNameOf(cls.descriptor);
  if (cls.descriptor === STRING_DESCRIPTOR) return both(className, (runtime) => stringLayout(runtime, ""));
  if (cls.accessFlags & Access.Interface)
    throw refusal(`${className} is an interface, and has no objects.`, "Name a class.");
  const lineage = lineageOf(cls, lookUp);
  return both(className, (runtime) => instanceLayout(runtime, lineage));
}

function lineageOf(cls: ClassDef, lookUp: (descriptor: string) => ClassDef | undefined): ClassDef[] {
  const lineage = [cls];
  for (let { superclass } = cls; superclass !== undefined; superclass = lineage[0].superclass) {
    const [name, def] = [binaryNameOf(superclass), lookUp(superclass)];
    if (!def && isAndroidApi(superclass)) throw new UnsupportedError(`the class ${name}`);
    if (!def)
      throw refusal(
        `${binaryNameOf(lineage[0].descriptor)} extends ${name}, which is missing.`,
        "Add the file that holds it.",
      );
    if (lineage.some(({ descriptor }) => descriptor === superclass))
      throw refusal(`${name} extends itself.`, "Build it again.");
    lineage.unshift(def);
  }
  return lineage;
}

const refusal = (problem: string, remedy: string): InputError => new InputError("no-layout", { problem, remedy });
