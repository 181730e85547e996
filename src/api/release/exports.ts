// The static methods that a release build offers to JavaScript, and what converting their values needs.
import { Access } from "../../formats/dex/access-flags.ts";
import { InputError } from "../../formats/errors.ts";
import { isConcrete, supertypesOf } from "../../linker/reachability/world.ts";
import type { Exposure } from "../../linker/reflection/exposure.ts";
import { typesInSignatureOf } from "../../linker/reflection/mentioned-types.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { methodError, methodNotFound, methodsNamed, parseMethodName, splitMember } from "../embed/method-name.ts";
import { BOXES, CONTEXT_TYPES } from "../embed/values.ts";
import { descriptorOfName, requireClass } from "../inputs/class-lookup.ts";
import type { InputSource } from "../inputs/input-source.ts";
import { sourceNamesOf } from "../source-names.ts";

export interface Export {
  /** In JavaScript. */
  readonly name: string;
  /** As `GuestVm.call` takes it. */
  readonly target: string;
  readonly overloads: readonly RuntimeMethod[];
}

/** What every module exports already. */
const OWN_NAMES = ["run", "configure", "JavaException", "JavaObject", "then"];
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** What the conversions of src/api/embed call in any build, as CLASS#NAME. */
const CONVERSIONS = [
  "java.lang.Object#toString",
  "java.lang.Enum#valueOf",
  "java.lang.Throwable#printStackTrace",
  "java.io.StringWriter#<init>",
  "java.util.ArrayList#<init>",
  "java.util.LinkedHashSet#<init>",
  "java.util.LinkedHashMap#<init>",
  "java.util.Collection#add",
  "java.util.Collection#toArray",
  "java.util.Collection#iterator",
  "java.util.Iterator#hasNext",
  "java.util.Iterator#next",
  "java.util.Map#put",
  "java.util.Map#entrySet",
  "java.util.Map$Entry#getKey",
  "java.util.Map$Entry#getValue",
];

/** The library's types that are made from a string, by the method that does it. */
const FROM_TEXT =
  /^(java\.math\.Big|java\.io\.File$|java\.lang\.StringBuilder$|org\.json\.JSON(Object|Array)$|android\.net\.Uri$)/;

const isPublic = ({ accessFlags }: RuntimeMethod): boolean =>
  (accessFlags & (Access.Public | Access.Synthetic)) === Access.Public;

/** Takes `CLASS` for all its public static methods, `CLASS.METHOD`, and `NAME=CLASS.METHOD`. */
export function findExports(
  { world }: Exposure,
  classPath: readonly InputSource[],
  wanted: readonly string[],
): Export[] {
  const names = sourceNamesOf(undefined);
  const classNamed = (name: string): RuntimeClass => world.find(descriptorOfName(name)) ?? refuseClass(name, classPath);

  function exportOf(name: string, cls: RuntimeClass, member: string): Export {
    const sought = parseMethodName(member);
    const named = methodsNamed(cls.methods, ({ def }) => def.id, sought, names);
    const ids = (methods: readonly RuntimeMethod[]) => methods.map(({ def }) => def.id);
    if (named.length === 0) throw methodNotFound(cls.descriptor, sought, ids(cls.methods), names);
    const overloads = named.filter((method) => method.isStatic);
    if (overloads.length > 0) return { name, target: `${cls.name}.${member}`, overloads };
    const statics = cls.methods.filter((method) => method.isStatic && method.name !== "<clinit>");
    throw methodError(
      "export-not-static",
      `${cls.name}.${member} is not static, so it cannot be exported.`,
      ids(statics),
      names,
    );
  }

  const exports = wanted.flatMap((text) => {
    const [, alias, target] = /^(?:([^=]*)=)?(.*)$/s.exec(text.trim())!;
    const whole = alias === undefined ? world.find(descriptorOfName(target)) : undefined;
    if (whole) {
      const offered = whole.methods.filter((method) => method.isStatic && isPublic(method) && method.name !== "main");
      if (offered.length === 0) throw usage(`${whole.name} has no public static method to export.`);
      return [...new Set(offered.map(({ name }) => name))].map((name) => exportOf(name, whole, name));
    }
    const [className, member] = splitMember(target.trim());
    return exportOf(alias?.trim() ?? parseMethodName(member).name, classNamed(className), member);
  });
  for (const [i, { name, target }] of exports.entries()) {
    const isTaken = OWN_NAMES.includes(name) || exports.findIndex((other) => other.name === name) < i;
    if (isTaken || !IDENTIFIER.test(name))
      throw usage(`${target} cannot be exported as '${name}', which is ${isTaken ? "taken" : "no JavaScript name"}.`);
  }
  return exports;
}

const usage = (problem: string): InputError =>
  new InputError("export-name", {
    problem,
    remedy: "Name a method, and what to call it, as in --export NAME=CLASS.METHOD.",
  });

function refuseClass(name: string, classPath: readonly InputSource[]): never {
  requireClass(classPath, name);
  throw new InputError("class-unusable", {
    problem: `${name} cannot be loaded.`,
    remedy: "Put every class that it extends or implements on the class path.",
  });
}

export function keepForExports(exposure: Exposure, exports: readonly Export[]): void {
  const { world } = exposure;
  const callAll = (cls: RuntimeClass, isWanted: (method: RuntimeMethod) => boolean): void => {
    for (const method of cls.methods) if (isWanted(method)) exposure.call(method);
  };
  // The script names a method of whatever object it is given.
  world.kept.each((cls) => exposure.describe(cls));
  world.invoke(world.vm.guestEntry("start"));
  world.keep(world.libraryClass("java.lang.CharSequence"));
  for (const [className, name] of CONVERSIONS.map((each) => each.split("#"))) {
    callAll(world.libraryClass(className), (method) => method.name === name && isPublic(method));
  }
  exposure.call(world.libraryClass("java.io.PrintWriter").method("<init>", "(Ljava/io/Writer;)V"));
  for (const [kind, box] of Object.entries(BOXES)) exposure.call(world.find(box)!.method("valueOf", `(${kind})${box}`));

  const passed = world.facts<RuntimeClass>();
  const pass = (owner: RuntimeClass, types: readonly string[]): void => {
    for (const type of types) {
      if (CONTEXT_TYPES.has(type))
        callAll(world.libraryClass("android.app.ActivityThread"), ({ name }) => name === "currentApplication");
      const cls = world.keepType(type.replace(/^\[+/, ""), owner.loader);
      if (cls) passed.add(cls);
    }
  };
  const offer = (method: RuntimeMethod): void => {
    const { owner, proto, def } = method;
    exposure.call(method);
    pass(owner, [proto.returnType, ...proto.parameters, ...typesInSignatureOf(owner.def!.methodAnnotations(def))]);
  };
  for (const method of exports.flatMap(({ overloads }) => overloads)) offer(method);
  passed.each((cls) => {
    if (FROM_TEXT.test(cls.name)) {
      callAll(
        cls,
        ({ name, proto }) =>
          (name === "<init>" || name === "parse") && proto.descriptor.startsWith("(Ljava/lang/String;)"),
      );
    }
    if (cls.superclass?.name === "java.lang.Enum") exposure.exposed.add(cls);
    if (cls.loader.isBoot) return;
    if (isConcrete(cls)) world.instantiate(cls);
    exposure.construct(cls, 0);
    for (const type of supertypesOf(cls).filter(({ loader }) => !loader.isBoot)) {
      for (const method of type.methods) if (method.isVirtual && isPublic(method)) offer(method);
      for (const field of type.fields) if (!field.isStatic) pass(type, [field.type]);
    }
  });
}
