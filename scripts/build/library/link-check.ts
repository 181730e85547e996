// Finds what the library names but does not have, so that a gap shows in the build rather than in a user's run.
import { Op } from "../../../src/formats/classfile/jvm-opcodes.ts";
import { type ClassFile, type MemberRef, ReferenceKind } from "../../../src/formats/classfile/model.ts";
import { Access } from "../../../src/formats/dex/access-flags.ts";
import { classMatcher } from "./config.ts";
import { type Classes, resolveMember, supertypesOf } from "./hierarchy.ts";

export interface LinkRules {
  /** Entries of the `missing` lists: `a.b.C`, `a.b.Prefix*`, `a.b.C#member` or `from a.b.C`. */
  missing: readonly string[];
  /** Naming such a class is expected of the JDK's code, though not of the overlay's own classes. */
  isDropped(className: string): boolean;
  isOverlay(className: string): boolean;
}

/** What a class's code names: `owner`, or `owner name descriptor kind` for a member. */
export type Uses = string[];

const SIGNATURE_POLYMORPHIC_OWNERS = ["java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle"];
const STATIC_OPS = [Op.Getstatic, Op.Putstatic, Op.Invokestatic];
const STATIC_HANDLE_KINDS = [ReferenceKind.GetStatic, ReferenceKind.PutStatic, ReferenceKind.InvokeStatic];

export function usesOf(cls: ClassFile): Uses {
  const uses = new Set<string>();
  const useClass = (name: string | undefined): void => {
    const element = name?.startsWith("[") ? name.match(/L(.*);/)?.[1] : name;
    if (element !== undefined) uses.add(element);
  };
  const useMember = ({ owner, name, descriptor }: MemberRef, isStatic: boolean): void => {
    if (!owner.startsWith("[")) uses.add(`${owner} ${name} ${descriptor} ${isStatic ? "static" : "instance"}`);
  };
  for (const { code } of cls.methods) {
    for (const { type } of code?.handlers ?? []) useClass(type);
    for (const { op, type, member, constant, site } of code?.instructions ?? []) {
      useClass(type);
      if (member !== undefined) useMember(member, STATIC_OPS.includes(op));
      // The bootstrap method is not a use: the converter replaces it.
      for (const value of constant ? [constant] : (site?.arguments ?? [])) {
        if (value.kind === "class") useClass(value.value);
        if (value.kind === "method-handle")
          useMember(value.value.member, STATIC_HANDLE_KINDS.includes(value.value.kind));
      }
    }
  }
  return [...uses];
}

/** One line for each thing that is missing, with the classes that name it. */
export function checkLinks(classes: Classes, uses: ReadonlyMap<string, Uses>, rules: LinkRules): string[] {
  const sources = rules.missing.filter((entry) => entry.startsWith("from "));
  const isExcusedSource = classMatcher(sources.map((entry) => entry.slice("from ".length)));
  const isExcusedClass = classMatcher(
    rules.missing.filter((entry) => !sources.includes(entry) && !entry.includes("#")),
  );
  const excusedMembers = new Set(rules.missing);

  const faults = new Map<string, string | undefined>();
  const faultOf = (use: string): string | undefined => {
    const [owner, name, descriptor, kind] = use.split(" ");
    const cls = classes.get(owner);
    if (isExcusedClass(owner)) return undefined;
    if (cls === undefined) return dotted(owner);
    if (name === undefined || excusedMembers.has(`${dotted(owner)}#${name}`)) return undefined;
    const found = resolveMember(classes, cls, { name, descriptor });
    if (found === undefined ? isPolymorphic(cls, name) : !(found.accessFlags & Access.Static) === (kind === "instance"))
      return undefined;
    return `${dotted(owner)}#${name} (${kind} ${descriptor})`;
  };

  const users = new Map<string, Set<string>>();
  const record = (fault: string, user: string): void =>
    void users.set(fault, (users.get(fault) ?? new Set()).add(dotted(user)));
  for (const [user, used] of uses) {
    if (isExcusedSource(user)) continue;
    for (const name of supertypesOf(classes.get(user)!)) {
      if (!classes.has(name)) record(`${dotted(name)} (a supertype)`, user);
    }
    for (const use of used) {
      if (!faults.has(use)) faults.set(use, faultOf(use));
      const fault = faults.get(use);
      if (fault !== undefined && (rules.isOverlay(user) || !rules.isDropped(use.split(" ")[0]))) record(fault, user);
    }
  }
  return [...users].map(([fault, names]) => `missing ${fault}, named by ${abridge([...names])}`).sort();
}

function isPolymorphic(cls: ClassFile, name: string): boolean {
  const flags = Access.Native | Access.Varargs;
  return (
    SIGNATURE_POLYMORPHIC_OWNERS.includes(cls.name) &&
    cls.methods.some((method) => method.name === name && (method.accessFlags & flags) === flags)
  );
}

function dotted(className: string): string {
  return className.replaceAll("/", ".");
}

function abridge(names: string[]): string {
  return names.length <= 4 ? names.join(", ") : `${names.slice(0, 3).join(", ")} and ${names.length - 3} more`;
}
