// Chooses the method that `--method` starts at. guest/dexheap/android/MethodEntry.java calls it.
import { Access } from "../formats/dex/access-flags.ts";
import type { ClassDef } from "../formats/dex/dex-file.ts";
import { InputError } from "../formats/errors.ts";
import type { Mapping } from "../formats/r8-mapping.ts";
import { describeMethod } from "../runtime/classes/members.ts";
import { binaryNameOf, typeNameOf } from "../runtime/classes/names.ts";
import { findClass, listNames, requireClass } from "./inputs/class-lookup.ts";
import type { InputSource } from "./inputs/input-source.ts";
import { sourceNamesOf } from "./source-names.ts";

const WHOLE = /^([+-]?\d+|.*\{n\}.*)$/;
const FRACTION = /^([+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|.*\{n\}.*)$/i;
const ANY = /^/;

/** The types that an argument can be turned into, with the form that it must have. */
const FORMS: Readonly<Record<string, RegExp | undefined>> = {
  ...{ B: WHOLE, S: WHOLE, I: WHOLE, J: WHOLE, F: FRACTION, D: FRACTION, Z: /^(true|false)$/i, C: /^.$/s },
  ...{ "Ljava/lang/String;": ANY, "Ljava/lang/CharSequence;": ANY, "Ljava/io/File;": ANY, "Ljava/nio/file/Path;": ANY },
  ...{ "Ljava/io/InputStream;": ANY, "Ljava/io/Reader;": ANY, "[B": ANY },
};
const REST = "[Ljava/lang/String;";
const SUPPLIED = /^Landroid\/(content\/Context|app\/Application);$/;

/** `spec` is CLASS.NAME, with a descriptor if need be. The result names it to the guest, in place of a main class. */
export function chooseEntryMethod(
  sources: readonly InputSource[],
  spec: string,
  args: readonly string[],
  mapping?: Mapping,
): string {
  const [, className, name, descriptor] = /^([^(]+)[.#]([^.#(]+)(\(.*)?$/.exec(spec) ?? [];
  if (className === undefined) throw refusal(`'${spec}' names no method.`, "Write it as com.example.Importer.load.");
  const cls = requireClass(sources, mapping?.shrunkClassName(className) ?? className);
  const nameOf = sourceNamesOf(mapping).method;
  const all = methodsOf(sources, cls);
  const named = all.filter(({ id }) => nameOf(id) === name && id.proto.descriptor.startsWith(descriptor ?? ""));
  if (named.length === 0) {
    const names = [...new Set(all.map(({ id }) => nameOf(id)))];
    throw refusal(`${className} has no method ${name}${descriptor ?? ""}.`, `It has ${listNames(names) || "none"}.`);
  }
  const callable = named.filter(({ id }) => accepts(id.proto.parameters, args));
  const signatures = (methods: typeof named): string =>
    listNames(
      methods.map(({ id }) => describeMethod(cls.descriptor, name, id.proto)),
      " or ",
    );
  if (callable.length === 0) {
    throw refusal(
      `The arguments (${args.join(" ") || "none"}) do not suit ${signatures(named)}.`,
      `Give one after -- for each parameter. The types that can be passed are ${Object.keys(FORMS).map(typeNameOf).join(", ")} and a last String[].`,
    );
  }
  if (callable.length > 1) {
    const choices = callable.map(({ id }) => `'${className}.${name}${id.proto.descriptor}'`);
    throw refusal(`${spec} could be ${signatures(callable)}.`, `Choose with --method ${listNames(choices, " or ")}.`);
  }
  const [{ id, accessFlags }] = callable;
  if (!(accessFlags & Access.Static) && !hasDefaultInstance(cls)) {
    throw refusal(
      `${spec} needs an object, and ${className} has no constructor that takes nothing or only a Context.`,
      "Add one, or start at a static method that makes the object.",
    );
  }
  return `${binaryNameOf(cls.descriptor)}#${id.name}${id.proto.descriptor}`;
}

/** Inherited ones included, without constructors, bridges and those that are overridden. */
function methodsOf(sources: readonly InputSource[], cls: ClassDef): ClassDef["methods"][number][] {
  const bySignature = new Map<string, ClassDef["methods"][number]>();
  const lineage = new Set([cls]);
  for (const { methods, superclass } of lineage) {
    for (const method of methods) {
      const key = method.id.name + method.id.proto.parameters;
      const isOwn = !method.id.name.startsWith("<") && !(method.accessFlags & Access.Synthetic);
      if (isOwn && !bySignature.has(key)) bySignature.set(key, method);
    }
    const parent = superclass === undefined ? undefined : findClass(sources, superclass);
    if (parent) lineage.add(parent);
  }
  return [...bySignature.values()];
}

function accepts(parameters: readonly string[], args: readonly string[]): boolean {
  const wanted = parameters.filter((type) => !SUPPLIED.test(type));
  const fixed = wanted.at(-1) === REST ? wanted.slice(0, -1) : wanted;
  const hasCount = fixed.length < wanted.length ? args.length >= fixed.length : args.length === fixed.length;
  return hasCount && fixed.every((type, position) => FORMS[type]?.test(args[position]));
}

/** A Kotlin `object` keeps its one instance in INSTANCE, and has such a constructor too. */
const hasDefaultInstance = ({ methods, accessFlags }: ClassDef): boolean =>
  !(accessFlags & Access.Abstract) &&
  methods.some(({ id }) => id.name === "<init>" && id.proto.parameters.length <= 1 && accepts(id.proto.parameters, []));

const refusal = (problem: string, remedy: string): InputError =>
  new InputError("bad-entry-method", { problem, remedy });
