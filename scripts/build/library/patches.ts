// Merges the overlay's @Patch classes into their targets. guest/dexheap/build says what each annotation means.
import { classNameOf } from "../../../src/formats/classfile/descriptors.ts";
import { Op } from "../../../src/formats/classfile/jvm-opcodes.ts";
import {
  type Annotation,
  type ClassFile,
  type Code,
  instruction,
  type Member,
  type Method,
  newLabel,
} from "../../../src/formats/classfile/model.ts";
import { Access } from "../../../src/formats/dex/access-flags.ts";
import { type Classes, declaredMember, membersOfKind, resolveMember } from "./hierarchy.ts";
import { mapMentions, mappingMembers, renaming } from "./mentions.ts";

export const ANNOTATION_PACKAGE = "dexheap/build/";
const CLINIT = { name: "<clinit>", descriptor: "()V" };

type Report = (problem: string) => void;

function marker(owner: { annotations: Annotation[] }, name: string): Annotation | undefined {
  return owner.annotations.find(({ type }) => type === `L${ANNOTATION_PACKAGE}${name};`);
}

function patchElement(patch: ClassFile, name: string): string | undefined {
  const value = marker(patch, "Patch")?.elements.find((element) => element.name === name)?.value;
  if (value?.kind === "enum") return value.name;
  if (value?.kind === "type") return classNameOf(value.value);
  return value?.kind === "string" ? value.value.replaceAll(".", "/") : undefined;
}

/** The class that this one patches, if it is a patch. */
export function targetOf(cls: ClassFile): string | undefined {
  return patchElement(cls, "value") ?? patchElement(cls, "name");
}

/** Adds the overlay to `classes`, which must no longer hold the classes that it replaces. */
export function applyOverlay(classes: Classes, overlay: readonly ClassFile[], report: Report): void {
  const patches = overlay.filter((cls) => targetOf(cls) !== undefined);
  const targets = new Map(patches.map((patch) => [patch.name, targetOf(patch)!]));
  const rename = renaming(targets);
  for (const cls of overlay) {
    if (targets.has(cls.name)) giveLambdasOwnNames(cls);
    else classes.set(cls.name, cls);
    mapMentions(cls, rename);
    cls.innerClasses &&= cls.innerClasses.filter(({ name }) => !targets.has(name));
    cls.nestMembers &&= cls.nestMembers.filter((name) => !targets.has(name));
  }
  for (const cls of overlay) joinTargetNest(classes, cls, targets);

  const reportFor =
    (patch: ClassFile): Report =>
    (problem) =>
      report(`${patch.name}: ${problem}`);
  const applicable = patches.filter((patch) => {
    const target = classes.get(targets.get(patch.name)!);
    if (target === undefined) reportFor(patch)(`its target ${targets.get(patch.name)} is dropped or does not exist`);
    else mergePatch(patch, target, reportFor(patch));
    return target !== undefined;
  });
  // Only now, because an alias may stand for what another patch adds.
  for (const patch of applicable) {
    const target = classes.get(targets.get(patch.name)!)!;
    removeUnusedLambdas(target);
    for (const alias of [...patch.fields, ...patch.methods].filter((member) => marker(member, "Alias"))) {
      if (resolveMember(classes, target, alias) === undefined)
        reportFor(patch)(`@Alias ${describe(alias)} has no target`);
    }
  }
}

function describe({ name, descriptor }: Member): string {
  return descriptor.startsWith("(") ? name + descriptor : `${name}:${descriptor}`;
}

function isLambdaBody(member: Pick<Member, "name">): boolean {
  return member.name.startsWith("lambda$");
}

/** javac numbers lambdas within a class, so a patch's would collide with its target's. */
function giveLambdasOwnNames(patch: ClassFile): void {
  const suffix = `$${patch.name.slice(patch.name.lastIndexOf("/") + 1)}`;
  for (const method of patch.methods.filter(isLambdaBody)) method.name += suffix;
  mapMentions(
    patch,
    mappingMembers((member) =>
      member.owner === patch.name && isLambdaBody(member) ? { ...member, name: member.name + suffix } : member,
    ),
  );
}

/** The lambdas of a replaced method would otherwise keep naming what it named. */
function removeUnusedLambdas(cls: ClassFile): void {
  const used = new Set<string>();
  mapMentions(
    cls,
    mappingMembers((member) => {
      used.add(member.name);
      return member;
    }),
  );
  const count = cls.methods.length;
  cls.methods = cls.methods.filter((method) => !isLambdaBody(method) || used.has(method.name));
  if (cls.methods.length < count) removeUnusedLambdas(cls);
}

/** A class nested in a patch uses private members that are now the target's. */
function joinTargetNest(classes: Classes, cls: ClassFile, targets: ReadonlyMap<string, string>): void {
  const target = classes.get(targets.get(cls.nestHost ?? "") ?? "");
  if (target === undefined || targets.has(cls.name)) return;
  const host = classes.get(target.nestHost ?? "") ?? target;
  cls.nestHost = host.name;
  host.nestMembers = [...(host.nestMembers ?? []), cls.name];
}

function mergePatch(patch: ClassFile, target: ClassFile, report: Report): void {
  target.interfaces = [...new Set([...target.interfaces, ...patch.interfaces])];
  for (const method of patch.methods) {
    if (method.name === "<init>") redirectSuperCall(method, patch, target);
  }
  for (const member of [...patch.fields, ...patch.methods]) {
    if (member.name !== CLINIT.name && !marker(member, "Alias")) mergeMember(member, target, report);
  }
  mergeInitializer(patch, target, report);
}

function mergeMember(member: Member, target: ClassFile, report: Report): void {
  const members = membersOfKind(target, member);
  const existing = declaredMember(target, member);
  const generated = (member.accessFlags & Access.Synthetic) !== 0;
  const [replaces, deletes] = [marker(member, "Replace"), marker(member, "Delete")];
  member.annotations = member.annotations.filter(({ type }) => !type.startsWith(`L${ANNOTATION_PACKAGE}`));
  if (replaces || deletes) {
    if (existing !== undefined) members.splice(members.indexOf(existing), 1, ...(replaces ? [member] : []));
    else if (!generated) report(`@${replaces ? "Replace" : "Delete"} ${describe(member)} has no target`);
    else if (replaces) members.push(member);
  } else if (describe(member) === "<init>()V") {
    // The constructor that javac supplies is not meant for the target.
    if ((member as Method).code!.instructions.some(({ op }) => op === Op.Putfield)) {
      report("instance field initialisers would not run; set the fields in a @Replace constructor");
    }
  } else if (existing === undefined) {
    members.push(member);
  } else if (!generated) {
    report(`${describe(member)} exists in ${target.name}; mark it @Alias or @Replace`);
  }
}

/** A patch need not extend what its target extends. */
function redirectSuperCall({ code }: Method, patch: ClassFile, target: ClassFile): void {
  const call = code?.instructions.find(
    ({ op, member }) =>
      op === Op.Invokespecial && member!.name === "<init>" && [patch.superName, target.name].includes(member!.owner),
  );
  if (call !== undefined && call.member!.owner !== target.name)
    call.member = { ...call.member!, owner: target.superName! };
}

function mergeInitializer(patch: ClassFile, target: ClassFile, report: Report): void {
  const mode = patchElement(patch, "clinit") ?? "KEEP";
  const own = declaredMember(patch, CLINIT) as Method | undefined;
  const existing = declaredMember(target, CLINIT) as Method | undefined;
  if (mode === "KEEP") {
    for (const { op, member } of own?.code?.instructions ?? []) {
      const field = op === Op.Putstatic ? declaredMember(patch, member!) : undefined;
      if (field !== undefined && target.fields.includes(field) && !(field.accessFlags & Access.Synthetic)) {
        report(`the initialiser of ${field.name} would not run; use clinit = Patch.Clinit.APPEND`);
      }
    }
  } else if (mode === "APPEND" && existing !== undefined) {
    if (own !== undefined) existing.code = concatenate(existing.code!, own.code!);
  } else {
    target.methods = [...target.methods.filter((method) => method !== existing), ...(own ? [own] : [])];
  }
}

function concatenate(first: Code, second: Code): Code {
  const seam = newLabel();
  const head = first.instructions.map((each) =>
    each.op === Op.Return ? instruction(Op.Goto, { target: seam }) : each,
  );
  return { instructions: [...head, seam, ...second.instructions], handlers: [...first.handlers, ...second.handlers] };
}
