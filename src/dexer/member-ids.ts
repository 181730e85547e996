import { descriptorOf, protoOf } from "../formats/classfile/descriptors.ts";
import type { MemberRef } from "../formats/classfile/model.ts";
import type { FieldId, MethodId } from "../formats/dex/records.ts";

export function fieldIdOf({ owner, name, descriptor }: MemberRef): FieldId {
  return { owner: descriptorOf(owner), name, type: descriptor };
}

export function methodIdOf({ owner, name, descriptor }: MemberRef): MethodId {
  return { owner: descriptorOf(owner), name, proto: protoOf(descriptor) };
}
