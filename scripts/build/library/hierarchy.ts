import type { ClassFile, Member } from "../../../src/formats/classfile/model.ts";

/** The library's classes by internal name. */
export type Classes = Map<string, ClassFile>;

type Signature = Pick<Member, "name" | "descriptor">;

export function membersOfKind(cls: ClassFile, { descriptor }: Signature): Member[] {
  return descriptor.startsWith("(") ? cls.methods : cls.fields;
}

export function declaredMember(cls: ClassFile, wanted: Signature): Member | undefined {
  return membersOfKind(cls, wanted).find(
    ({ name, descriptor }) => name === wanted.name && descriptor === wanted.descriptor,
  );
}

export function supertypesOf(cls: ClassFile): string[] {
  return cls.superName === undefined ? cls.interfaces : [cls.superName, ...cls.interfaces];
}

/** A member that the class declares or inherits. */
export function resolveMember(classes: Classes, cls: ClassFile, wanted: Signature): Member | undefined {
  let found = declaredMember(cls, wanted);
  if (wanted.name === "<init>") return found;
  for (const name of supertypesOf(cls)) {
    const supertype = classes.get(name);
    found ??= supertype && resolveMember(classes, supertype, wanted);
  }
  return found;
}
