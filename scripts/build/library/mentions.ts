// Rewrites every place where a class file names a class or a member.
import type {
  ClassFile,
  Constant,
  DynamicSite,
  Member,
  MemberRef,
  MethodHandleRef,
} from "../../../src/formats/classfile/model.ts";

export interface MentionMapper {
  /** Gets an internal name, or an array's descriptor. */
  className(name: string): string;
  /** Gets a descriptor or a generic signature. */
  descriptor(text: string): string;
  member(member: MemberRef): MemberRef;
}

/** Changes the class in place. Its own name and annotations are left alone. */
export function mapMentions(cls: ClassFile, mapper: MentionMapper): void {
  const optional = (name: string | undefined): string | undefined => name && mapper.className(name);
  const handle = (ref: MethodHandleRef): MethodHandleRef => ({ kind: ref.kind, member: mapper.member(ref.member) });
  const site = (dynamic: DynamicSite): DynamicSite => ({
    name: dynamic.name,
    descriptor: mapper.descriptor(dynamic.descriptor),
    bootstrap: handle(dynamic.bootstrap),
    arguments: dynamic.arguments.map(constant),
  });
  const constant = (value: Constant): Constant => {
    switch (value.kind) {
      case "class":
        return { kind: value.kind, value: mapper.className(value.value) };
      case "method-type":
        return { kind: value.kind, value: mapper.descriptor(value.value) };
      case "method-handle":
        return { kind: value.kind, value: handle(value.value) };
      case "dynamic":
        return { kind: value.kind, value: site(value.value) };
      default:
        return value;
    }
  };

  cls.superName = optional(cls.superName);
  cls.interfaces = cls.interfaces.map(mapper.className);
  cls.signature &&= mapper.descriptor(cls.signature);
  cls.innerClasses &&= cls.innerClasses.map((inner) => ({ ...inner, outerName: optional(inner.outerName) }));
  if (cls.enclosingMethod !== undefined) {
    const { owner, name, descriptor } = cls.enclosingMethod;
    cls.enclosingMethod = {
      owner: mapper.className(owner),
      name,
      descriptor: descriptor && mapper.descriptor(descriptor),
    };
  }
  for (const member of [...cls.fields, ...cls.methods] as Member[]) {
    member.descriptor = mapper.descriptor(member.descriptor);
    member.signature &&= mapper.descriptor(member.signature);
  }
  for (const { code } of cls.methods) {
    for (const handler of code?.handlers ?? []) handler.type = optional(handler.type);
    for (const instruction of code?.instructions ?? []) {
      instruction.type = optional(instruction.type);
      instruction.member &&= mapper.member(instruction.member);
      instruction.constant &&= constant(instruction.constant);
      instruction.site &&= site(instruction.site);
    }
  }
}

/** A mapper that gives classes new names. */
export function renaming(names: ReadonlyMap<string, string>): MentionMapper {
  const descriptor = (text: string): string =>
    text.replace(/L([\w$]+\/[\w$/]+)(?=[;<])/g, (_, name: string) => `L${names.get(name) ?? name}`);
  const className = (name: string): string => (name.startsWith("[") ? descriptor(name) : (names.get(name) ?? name));
  return {
    className,
    descriptor,
    member: (member) => ({ ...member, owner: className(member.owner), descriptor: descriptor(member.descriptor) }),
  };
}

/** A mapper that touches only references to fields and methods. */
export function mappingMembers(member: MentionMapper["member"]): MentionMapper {
  return { className: (name) => name, descriptor: (text) => text, member };
}
