// What the code that can be reached from some entry points names, and no file defines.
import { Access } from "../../formats/dex/access-flags.ts";
import type { ClassDef } from "../../formats/dex/dex-file.ts";
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { FieldId, MethodDef, MethodId } from "../../formats/dex/records.ts";
import { isAndroidApi, mayLackMembers } from "../../linker/platform.ts";
import { type ClassIndex, instructionsOf, type Member, methodsOf } from "./class-index.ts";

export type Need =
  | { readonly kind: "class"; readonly descriptor: string }
  | { readonly kind: "method" | "native-method"; readonly id: MethodId }
  | { readonly kind: "field"; readonly id: FieldId }
  | { readonly kind: "native-library"; readonly name: string };

export interface Gap {
  readonly need: Need;
  /** False if Android would lack it too, given these files. */
  readonly isOurs: boolean;
  /** The instructions and class declarations that name it. */
  uses: number;
  /** The first few, nearest to an entry point first. A descriptor stands for a class that extends it. */
  readonly users: (MethodId | string)[];
}

export interface Reach {
  readonly methodCount: number;
  /** The most used first. */
  readonly gaps: readonly Gap[];
}

const MAX_USERS = 3;

const selectorOf = ({ name, proto }: MethodId): string => name + proto.descriptor;

/** A virtual call reaches the matching method of each class that reachable code instantiates. Reflection is not followed. */
export function findGaps(index: ClassIndex, entries: readonly Member<MethodDef>[]): Reach {
  const gaps = new Map<string, Gap>();
  const reached = new Map<MethodDef, Member<MethodDef>>();
  const [named, initialized, instantiated] = [new Set<string>(), new Set<ClassDef>(), new Set<ClassDef>()];
  const called = new Set<string>();
  /** Methods of instantiated classes, by the selector whose first call would reach them. */
  const waiting = new Map<string, Member<MethodDef>[]>();

  function note(key: string, need: Need, isOurs: boolean, user: MethodId | string): void {
    const gap = gaps.get(key) ?? gaps.set(key, { need, isOurs, uses: 0, users: [] }).get(key)!;
    gap.uses++;
    if (gap.users.length < MAX_USERS && !gap.users.includes(user)) gap.users.push(user);
  }

  const noteClass = (descriptor: string, user: MethodId | string): void =>
    note(descriptor, { kind: "class", descriptor }, isAndroidApi(descriptor), user);

  function reach(method: Member<MethodDef>): void {
    if (!index.isLibrary(method.owner) && !reached.has(method.def)) reached.set(method.def, method);
  }

  function useType(type: string, user: MethodId): void {
    const descriptor = type.replace(/^\[+/, "");
    if (descriptor.length === 1) return;
    if (!index.find(descriptor)) return noteClass(descriptor, user);
    if (named.has(descriptor)) return;
    named.add(descriptor);
    for (const missing of index.ancestryOf(descriptor).missing) noteClass(missing, descriptor);
  }

  function initialize(descriptor: string): void {
    for (const owner of index.ancestryOf(descriptor).defs) {
      if (initialized.has(owner)) continue;
      initialized.add(owner);
      const position = owner.findMethod("<clinit>");
      if (position >= 0) reach({ owner, def: owner.methods[position] });
    }
  }

  function instantiate(descriptor: string): void {
    const cls = index.find(descriptor);
    if (!cls || index.isLibrary(cls) || instantiated.has(cls)) return;
    instantiated.add(cls);
    const { defs, missing } = index.ancestryOf(descriptor);
    const inLibrary = defs.filter((def) => index.isLibrary(def));
    const seen = new Set<string>();
    for (const method of defs.filter((def) => !index.isLibrary(def)).flatMap(methodsOf)) {
      const { id, accessFlags } = method.def;
      const selector = selectorOf(id);
      if (accessFlags & (Access.Static | Access.Private | Access.Constructor | Access.Abstract) || seen.has(selector))
        continue;
      if (!(method.owner.accessFlags & Access.Interface)) seen.add(selector);
      // The platform may call whatever overrides one of its methods.
      const isCallback =
        missing.length > 0 || inLibrary.some((def) => def.findMethod(id.name, id.proto.descriptor) >= 0);
      if (isCallback || called.has(selector)) reach(method);
      else waiting.get(selector)?.push(method) ?? waiting.set(selector, [method]);
    }
  }

  function noteMember(need: Need & { id: MethodId | FieldId }, suffix: string, user: MethodId): void {
    const { defs, missing } = index.ancestryOf(need.id.owner);
    const platform =
      missing[0] ?? defs.find((def) => index.isLibrary(def) && mayLackMembers(def.descriptor))?.descriptor;
    const id = { ...need.id, owner: platform ?? need.id.owner };
    note(
      `${id.owner}${id.name} ${suffix}`,
      { ...need, id } as Need,
      platform !== undefined && isAndroidApi(platform),
      user,
    );
  }

  function call(id: MethodId, operation: string, user: MethodId): void {
    // What these are called with is not their declared type.
    if (operation === "invoke-polymorphic") return;
    const target = index.resolveMethod(id);
    if (!target) noteMember({ kind: "method", id }, id.proto.descriptor, user);
    else if (target.def.accessFlags & Access.Native && !index.isLibrary(target.owner)) {
      note(
        `native ${target.owner.descriptor}${selectorOf(id)}`,
        { kind: "native-method", id: target.def.id },
        true,
        user,
      );
    }
    if (target && operation === "invoke-static") initialize(target.owner.descriptor);
    if (operation !== "invoke-virtual" && operation !== "invoke-interface") return target && reach(target);
    if (target && target.def.accessFlags & Access.Private) reach(target);
    called.add(selectorOf(id));
    for (const method of waiting.get(selectorOf(id))?.splice(0) ?? []) reach(method);
  }

  function visit(method: Member<MethodDef>): void {
    const { dex } = method.owner;
    const user = method.def.id;
    const strings = new Map<number, number>();
    for (const instruction of instructionsOf(method)) {
      const { spec, operation, index: entry } = instruction;
      if (spec.pool === "string") strings.set(instruction.a, entry);
      else if (spec.writes) strings.delete(instruction.a);
      if (spec.pool === "type") {
        useType(dex.type(entry), user);
        if (operation === "new-instance") instantiate(dex.type(entry));
        if (operation === "new-instance") initialize(dex.type(entry));
      } else if (spec.pool === "field") {
        const id = dex.field(entry);
        useType(id.owner, user);
        if (operation[0] === "s") initialize(id.owner);
        if (!index.resolveField(id)) noteMember({ kind: "field", id }, id.type, user);
      } else if (spec.pool === "method") {
        const id = dex.method(entry);
        useType(id.owner, user);
        call(id, operation, user);
        if (/^Ljava\/lang\/(System|Runtime);$/.test(id.owner) && /^load(Library)?$/.test(id.name)) {
          const string = strings.get(instruction.args.at(-1)!);
          const name = string === undefined ? "(a name computed at run time)" : dex.string(string);
          note(`library ${name}`, { kind: "native-library", name }, true, user);
        }
      } else {
        for (const id of handledMethods(method.owner, instruction)) call(id, "invoke-virtual", user);
        for (const id of handledMethods(method.owner, instruction)) call(id, "invoke-direct", user);
      }
    }
  }

  for (const entry of entries) {
    const { descriptor } = entry.owner;
    useType(descriptor, entry.def.id);
    initialize(descriptor);
    if (!(entry.def.accessFlags & Access.Static)) instantiate(descriptor);
    call(entry.def.id, "invoke-direct", entry.def.id);
  }
  // A Map's iterator also visits what is added on the way.
  for (const method of reached.values()) visit(method);
  return { methodCount: reached.size, gaps: [...gaps.values()].sort((a, b) => b.uses - a.uses) };
}

/** The methods that an instruction's method handles stand for, less a call site's bootstrap. */
function handledMethods({ dex }: ClassDef, { spec, index }: Instruction): MethodId[] {
  const values = spec.pool === "call-site" ? dex.callSite(index).slice(1) : [];
  const handles = values.flatMap((value) => (value.kind === "method-handle" ? value.value : []));
  if (spec.pool === "method-handle") handles.push(dex.methodHandle(index));
  return handles.flatMap((handle) => ("method" in handle ? handle.method : []));
}
