// Starts a run at the method that `--method` names, by the rules of `call`. A call's arguments are built by calls from
// the host, which a run cannot make, so here guest/dexheap/android/MethodEntry.java builds them from tagged words.
import { Access } from "../formats/dex/access-flags.ts";
import type { ClassDef } from "../formats/dex/dex-file.ts";
import type { MethodDef, MethodId } from "../formats/dex/records.ts";
import { InputError } from "../formats/errors.ts";
import type { Mapping } from "../formats/r8-mapping.ts";
import { binaryNameOf } from "../runtime/classes/names.ts";
import { describeMethodId, methodNotFound, methodsNamed, parseMethodName, splitMember } from "./embed/method-name.ts";
import { chooseOverload, gatherRest, passedTypes, STRINGS } from "./embed/overloads.ts";
import { CONTENT_TYPES, PATH_TYPES, readWord } from "./embed/text-argument.ts";
import { primitiveOf, refuseArgument } from "./embed/to-java.ts";
import { type Argument, CONTEXT_TYPES, FileContent, primitiveToJs, Text } from "./embed/values.ts";
import { descriptorOfName, findClass, requireClass } from "./inputs/class-lookup.ts";
import type { InputSource } from "./inputs/input-source.ts";
import { type SourceNames, sourceNamesOf } from "./source-names.ts";

/** `fit --scale` puts a whole number in its place. */
export const SIZE_PLACEHOLDER = "{n}";

/** The first character of each word. These match MethodEntry's. */
const enum Tag {
  Null = "0",
  Text = "t",
  Bytes = "b",
}

const isText = (type: string): boolean => /^Ljava\/lang\/(String|CharSequence);$/.test(type) || PATH_TYPES.has(type);

const isPassable = (type: string, position: number, all: readonly string[]): boolean =>
  type.length === 1 ||
  isText(type) ||
  CONTENT_TYPES.has(type) ||
  CONTEXT_TYPES.has(type) ||
  (type === STRINGS && position === all.length - 1);

/** The result stands in for a main class and its arguments. */
export function chooseEntryMethod(
  sources: readonly InputSource[],
  method: string,
  words: readonly string[],
  mapping: Mapping | undefined,
): { mainClass: string; args: string[] } {
  const names = sourceNamesOf(mapping);
  const [className, member] = splitMember(method);
  const cls = findClass(sources, names.obfuscated(descriptorOfName(className))) ?? requireClass(sources, className);
  const all = methodsOf(sources, cls);
  const wanted = parseMethodName(member);
  const named = methodsNamed([...all.keys()], (id) => id, wanted, names);
  if (named.length === 0) throw methodNotFound(cls.descriptor, wanted, [...all.keys()], names);
  const passable = named.filter(({ proto }) => proto.parameters.every(isPassable));
  if (passable.length === 0) {
    throw refusal(
      `A run cannot start at ${describeMethodId(named[0], names)}.`,
      "It can pass primitives, strings, files, streams, bytes and a Context. Start at a method that makes the rest.",
    );
  }
  const sized = words.map((word) => new Text(word.replaceAll(SIZE_PLACEHOLDER, "1")));
  const id = chooseOverload(passable, sized, names, gatherRest);
  if (!(all.get(id)!.accessFlags & Access.Static) && !hasDefaultInstance(cls)) {
    throw refusal(
      `${method} needs an object, and ${className} has no constructor that takes nothing or only a Context.`,
      "Add one, or start at a static method that makes the object.",
    );
  }
  const mainClass = `${binaryNameOf(cls.descriptor)}#${id.name}${id.proto.descriptor}`;
  return { mainClass, args: taggedWords(id, words, names) };
}

/** Inherited ones included, without constructors, bridges and those that are overridden. */
function methodsOf(sources: readonly InputSource[], cls: ClassDef): Map<MethodId, MethodDef> {
  const bySignature = new Map<string, MethodDef>();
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
  return new Map([...bySignature.values()].map((method) => [method.id, method]));
}

/** A Kotlin `object` keeps its one instance in INSTANCE, and has such a constructor too. */
const hasDefaultInstance = ({ methods, accessFlags }: ClassDef): boolean =>
  !(accessFlags & Access.Abstract) && methods.some(({ id }) => id.name === "<init>" && passedTypes(id, 0));

function taggedWords(id: MethodId, words: readonly string[], names: SourceNames): string[] {
  const args = gatherRest(
    id,
    words.map((word) => new Text(word)),
  );
  return passedTypes(id, args.length)!.flatMap((type, position) => {
    const arg = args[position];
    if (CONTEXT_TYPES.has(type)) return [];
    if (arg instanceof Text && type.length === 1) return Tag.Text + primitiveText(arg.text, type, names);
    const value = arg instanceof Text ? readWord(arg.text, type) : arg;
    if (type !== STRINGS) return tagged(value, type, names);
    if (!Array.isArray(value)) return refuseArgument(names, value, type);
    return value.map((item) => tagged(item, "Ljava/lang/String;", names));
  });
}

/** As Java's `valueOf` reads it. */
function primitiveText(word: string, type: string, names: SourceNames): string {
  const argument = readWord(word.replaceAll(SIZE_PLACEHOLDER, "1"), type);
  const value = primitiveOf(argument, type) ?? refuseArgument(names, argument, type);
  if (word.includes(SIZE_PLACEHOLDER)) return word;
  return Object.is(value, -0) ? "-0" : String(primitiveToJs(type, value));
}

function tagged(value: Argument, type: string, names: SourceNames): string {
  if (value === null) return Tag.Null;
  if (value instanceof FileContent) return Tag.Text + value.path;
  if (typeof value === "string" && isText(type)) return Tag.Text + value;
  if (type !== "[B" || !(value instanceof Uint8Array || Array.isArray(value)))
    return refuseArgument(names, value, type);
  const bytes = Array.from(value, (item) => primitiveOf(item, "B") ?? refuseArgument(names, item, "B"));
  return Tag.Bytes + bytes.map((byte) => String.fromCharCode(Number(byte) & 0xff)).join("");
}

const refusal = (problem: string, remedy: string): InputError =>
  new InputError("bad-entry-method", { problem, remedy });
