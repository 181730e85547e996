// Method handles and call sites, between their class file and dex forms.

import { classNameOf, descriptorOf, protoOf } from "../formats/classfile/descriptors.ts";
import { doubleBits, doubleFromBits, floatBits, floatFromBits } from "../formats/classfile/float-bits.ts";
import { type Constant, type DynamicSite, type MethodHandleRef, ReferenceKind } from "../formats/classfile/model.ts";
import type { EncodedValue, MethodHandleItem, MethodHandleKind } from "../formats/dex/records.ts";
import { malformed } from "./code-error.ts";
import { fieldIdOf, methodIdOf } from "./member-ids.ts";

/** In the order of `ReferenceKind`. */
const HANDLE_KINDS: readonly MethodHandleKind[] = [
  "instance-get",
  "static-get",
  "instance-put",
  "static-put",
  "invoke-instance",
  "invoke-static",
  "invoke-direct",
  "invoke-constructor",
  "invoke-interface",
];

export function handleItemOf({ kind, member }: MethodHandleRef): MethodHandleItem {
  const target = kind <= ReferenceKind.PutStatic ? { field: fieldIdOf(member) } : { method: methodIdOf(member) };
  return { kind: HANDLE_KINDS[kind - ReferenceKind.GetField], ...target } as MethodHandleItem;
}

export function handleRefOf(item: MethodHandleItem): MethodHandleRef {
  const { owner, name } = "field" in item ? item.field : item.method;
  const descriptor = "field" in item ? item.field.type : item.method.proto.descriptor;
  return {
    kind: HANDLE_KINDS.indexOf(item.kind) + ReferenceKind.GetField,
    member: { owner: classNameOf(owner), name, descriptor, ownerIsInterface: item.kind === "invoke-interface" },
  };
}

function encodedValueOf(constant: Constant): EncodedValue {
  switch (constant.kind) {
    case "float":
      return { kind: "float", value: floatFromBits(constant.bits) };
    case "double":
      return { kind: "double", value: doubleFromBits(constant.bits) };
    case "class":
      return { kind: "type", value: descriptorOf(constant.value) };
    case "method-type":
      return { kind: "method-type", value: protoOf(constant.value) };
    case "method-handle":
      return { kind: "method-handle", value: handleItemOf(constant.value) };
    case "dynamic":
      return malformed("dex has no dynamically computed constants");
    default:
      return constant;
  }
}

function constantOf(value: EncodedValue): Constant | undefined {
  switch (value.kind) {
    case "int":
    case "byte":
    case "short":
    case "char":
    case "boolean":
      return { kind: "int", value: Number(value.value) };
    case "long":
      return value;
    case "float":
      return { kind: "float", bits: floatBits(value.value) };
    case "double":
      return { kind: "double", bits: doubleBits(value.value) };
    case "string":
      return { kind: "string", value: value.value };
    case "type":
      return value.value.length > 1 ? { kind: "class", value: classNameOf(value.value) } : undefined;
    case "method-type":
      return { kind: "method-type", value: value.value.descriptor };
    case "method-handle":
      return { kind: "method-handle", value: handleRefOf(value.value) };
    default:
      return undefined;
  }
}

export function encodeCallSite(site: DynamicSite): EncodedValue[] {
  return [
    { kind: "method-handle", value: handleItemOf(site.bootstrap) },
    { kind: "string", value: site.name },
    { kind: "method-type", value: protoOf(site.descriptor) },
    ...site.arguments.map(encodedValueOf),
  ];
}

/** A dex call site as a class file would hold it, or undefined if none could. */
export function decodeCallSite(values: readonly EncodedValue[]): DynamicSite | undefined {
  const [bootstrap, name, type, ...rest] = values.map(constantOf);
  if (bootstrap?.kind !== "method-handle" || name?.kind !== "string" || type?.kind !== "method-type") return undefined;
  if (!rest.every((argument) => argument !== undefined)) return undefined;
  return { bootstrap: bootstrap.value, name: name.value, descriptor: type.value, arguments: rest };
}
