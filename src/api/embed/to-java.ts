// Converts a JavaScript value to the Java type that is declared for it.

import { InputError } from "../../formats/errors.ts";
import { stringifyJson } from "../../formats/json.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import { NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Value } from "../../runtime/natives.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import type { SourceNames } from "../source-names.ts";
import type { Bridge } from "./bridge.ts";
import { JavaException } from "./errors.ts";
import { JavaObject } from "./java-object.ts";
import { readText, readWord } from "./text-argument.ts";
import { type Argument, BOXES, CONTEXT_TYPES, FileContent, OBJECT, Text, TYPED_ARRAYS, UNBOXED } from "./values.ts";

const LIST = "Ljava/util/ArrayList;";
const SET = "Ljava/util/LinkedHashSet;";
const MAP = "Ljava/util/LinkedHashMap;";
const BIG_NUMBERS = ["Ljava/math/BigInteger;", "Ljava/math/BigDecimal;"];
const MAX_DEPTH = 200;

const inPackage = (prefix: string, ...names: string[]): string[] => names.map((name) => `L${prefix}/${name};`);
const ANY = ["Ljava/lang/Comparable;", "Ljava/io/Serializable;", OBJECT];
const SETS = inPackage("java/util", "Set", "HashSet", "LinkedHashSet");
const GROUPS = ["Ljava/util/Collection;", "Ljava/lang/Iterable;", OBJECT];
const STANDARD_TYPES = {
  string: ["Ljava/lang/CharSequence;", ...ANY, "[C"],
  number: ["Ljava/lang/Number;", ...ANY, ...BIG_NUMBERS],
  list: ["Ljava/util/List;", LIST, ...GROUPS, ...SETS, "Lorg/json/JSONArray;"],
  set: [...SETS, ...GROUPS],
  map: [...inPackage("java/util", "Map", "HashMap", "LinkedHashMap"), OBJECT, "Lorg/json/JSONObject;"],
};

/** A byte may also be written unsigned. */
const RANGES: Readonly<Record<string, readonly [number, number]>> = {
  B: [-128, 255],
  S: [-32768, 32767],
  C: [0, 65535],
  I: [-(2 ** 31), 2 ** 31 - 1],
};

/** As a register holds it, or undefined if the value does not fit. */
export function primitiveOf(value: Argument, kind: string): Value | undefined {
  if (kind === "Z") return typeof value === "boolean" ? Number(value) : undefined;
  if (typeof value === "string") {
    if (kind === "C") return value.length === 1 ? value.charCodeAt(0) : undefined;
    // JSON has no other way to write every long.
    return kind === "J" && /^-?\d+$/.test(value) ? primitiveOf(BigInt(value), kind) : undefined;
  }
  if (typeof value !== "number" && typeof value !== "bigint") return undefined;
  if (kind === "F" || kind === "D") return Number(value);
  if (typeof value === "number" && !Number.isSafeInteger(value)) return undefined;
  if (kind === "J") return typeof value === "number" || BigInt.asIntN(64, value) === value ? value : undefined;
  if (value < RANGES[kind][0] || value > RANGES[kind][1]) return undefined;
  return kind === "B" ? (Number(value) << 24) >> 24 : Number(value);
}

/** What a value becomes when the declared type leaves the choice open. */
export function naturalTypeOf(value: Argument): string {
  if (typeof value === "string") return STRING_DESCRIPTOR;
  if (typeof value !== "object") return BOXES[[..."ZIJD"].find((kind) => primitiveOf(value, kind) !== undefined)!];
  if (value instanceof Int8Array) return "[B";
  const kind = Object.entries(TYPED_ARRAYS).find(([, type]) => value instanceof type)?.[0];
  if (kind) return `[${kind}`;
  if (value instanceof Set) return SET;
  return Array.isArray(value) ? LIST : MAP;
}

/** The library types that can stand for the value, from the best suited to the least. */
export function standardTypesOf(value: Argument): readonly string[] {
  if (typeof value === "string") return STANDARD_TYPES.string;
  if (typeof value !== "object") return typeof value === "boolean" ? ANY : STANDARD_TYPES.number;
  if (ArrayBuffer.isView(value)) return [OBJECT];
  if (value instanceof Set) return STANDARD_TYPES.set;
  return Array.isArray(value) ? STANDARD_TYPES.list : STANDARD_TYPES.map;
}

/** `user` is a class that names the type. A reference that this returns is stale after any allocation. */
export function toJava(bridge: Bridge, argument: Argument, type: string, user: RuntimeClass): Value {
  const value = readIfText(argument, type);
  if (type.length === 1) return primitiveOf(value, type) ?? refuseArgument(bridge.names, value, type);
  if (value === null) return NULL;
  if (value === undefined)
    return CONTEXT_TYPES.has(type) ? bridge.context.ref : refuseArgument(bridge.names, value, type);
  if (typeof value === "string" && type === STRING_DESCRIPTOR) return bridge.vm.strings.create(value);
  const cls = bridge.loadClass(type, user.loader);
  if (value instanceof JavaObject) {
    return value.bridge === bridge && value.cls.isSubtypeOf(cls)
      ? value.ref
      : refuseArgument(bridge.names, value, type);
  }
  if (++depth > MAX_DEPTH) {
    depth--;
    throw new InputError("argument-depth", {
      problem: `An argument is nested more than ${MAX_DEPTH} deep, or contains itself.`,
      remedy: "Build it with calls instead.",
    });
  }
  try {
    return bridge.objects.scope(() => build(bridge, value, cls));
  } finally {
    depth--;
  }
}

let depth = 0;

/** JSON has no bytes, so a string for a byte[] is read as typed text is. */
function readIfText(argument: Argument, type: string): Argument {
  if (argument instanceof Text) return readWord(argument.text, type);
  return typeof argument === "string" && type === "[B" ? readText(argument, type) : argument;
}

function build(bridge: Bridge, value: NonNullable<Argument>, cls: RuntimeClass): Ref {
  const type = cls.descriptor;
  if (value instanceof FileContent) return readFile(bridge, value, cls);
  if (cls.component) return buildArray(bridge, value, cls);
  const kind = UNBOXED.get(type);
  if (kind) return bridge.invokeRaw(cls.method("valueOf", `(${kind})${type}`), undefined, [value]) as Ref;
  if (BIG_NUMBERS.includes(type) && typeof value !== "object") return fromText(bridge, cls, String(value));
  if (type.startsWith("Lorg/json/"))
    return fromText(bridge, cls, typeof value === "string" ? value : stringifyJson(value));
  if (standardTypesOf(value).includes(type)) {
    const chosen = SETS.includes(type) ? SET : naturalTypeOf(value);
    if (chosen === LIST || chosen === SET || chosen === MAP) return buildCollection(bridge, value, chosen);
    return toJava(bridge, value, chosen, cls) as Ref;
  }
  if (typeof value === "string") return buildFromName(bridge, value, cls);
  if (value.constructor !== Object || cls.loader.isBoot) return refuseArgument(bridge.names, value, type);
  const object = bridge.instantiate(cls);
  for (const [name, field] of Object.entries(value)) object.set(name, field);
  return object.ref;
}

function readFile(bridge: Bridge, { path }: FileContent, cls: RuntimeClass): Ref {
  try {
    return (bridge.call("dexheap.android.MethodEntry.convert", [bridge.hold(cls.mirror), path]) as JavaObject).ref;
  } catch (error) {
    if (!(error instanceof JavaException && error.object.isInstanceOf("java.io.IOException"))) throw error;
    const literal = cls.isArray ? " Or give the bytes as hex:00ff, base64:AP8= or utf8:text." : "";
    throw new InputError("argument-file", {
      problem: `The program cannot read a file '${path}' for its ${bridge.names.type(cls.descriptor)}.`,
      remedy: `Grant the file with --input.${literal}`,
    });
  }
}

function fromText(bridge: Bridge, cls: RuntimeClass, text: string): Ref {
  return bridge.constructIn(cls, "(java.lang.String)", [text]).ref;
}

function buildFromName(bridge: Bridge, text: string, cls: RuntimeClass): Ref {
  const callStatic = (name: string, ...args: Argument[]): Ref => (bridge.call(name, args) as JavaObject).ref;
  if (cls.superclass?.descriptor === "Ljava/lang/Enum;") {
    return callStatic("java.lang.Enum.valueOf", bridge.hold(cls.mirror), text);
  }
  switch (cls.name) {
    case "java.lang.Class":
      return bridge.members.classNamed(text).mirror;
    case "android.net.Uri":
      return callStatic("android.net.Uri.parse", text);
    case "java.nio.file.Path":
      return callStatic("java.nio.file.Path.of(String,String[])", text, []);
    case "java.io.File":
    case "java.lang.StringBuilder":
      return fromText(bridge, cls, text);
    default:
      return refuseArgument(bridge.names, text, cls.descriptor);
  }
}

function buildArray(bridge: Bridge, value: NonNullable<Argument>, cls: RuntimeClass): Ref {
  const { objects, views } = bridge.vm;
  if (ArrayBuffer.isView(value) && naturalTypeOf(value) === cls.descriptor) {
    const array = objects.newArray(cls, value.length);
    const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    views.u8.set(bytes, array + arrayDataOffset(cls.elementShift));
    return array;
  }
  const items = typeof value === "string" && cls.descriptor === "[C" ? value.split("") : value;
  if (!Array.isArray(items)) return refuseArgument(bridge.names, value, cls.descriptor);
  const array = bridge.hold(objects.newArray(cls, items.length));
  for (const [index, item] of items.entries()) array.set(index, item);
  return array.ref;
}

function buildCollection(bridge: Bridge, value: NonNullable<Argument>, type: string): Ref {
  const collection = bridge.constructIn(bridge.vm.linker.bootClass(type), "()", []);
  if (type === MAP) {
    for (const [key, item] of value instanceof Map ? value : Object.entries(value)) collection.call("put", key, item);
  } else {
    for (const item of value as Iterable<Argument>) collection.call("add(Object)", item);
  }
  return collection.ref;
}

export function refuseArgument(names: SourceNames, value: Argument, type: string): never {
  const text = value instanceof JavaObject ? `A ${value.className}` : stringifyJson(value);
  const kind = UNBOXED.get(type) ?? type;
  const range = RANGES[kind] && `Give a whole number from ${RANGES[kind][0]} to ${RANGES[kind][1]}.`;
  throw new InputError("argument-type", {
    problem: `${text.length > 60 ? `${text.slice(0, 60)}...` : text} cannot be passed as ${names.type(type)}.`,
    remedy:
      type === "[B"
        ? "Give bytes: on a command line as hex:00ff, base64:AP8= or utf8:text."
        : range || "Give a value of that type, or name another overload.",
  });
}
