import { descriptorOf, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { ClassFile, MemberRef } from "../../formats/classfile/model.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import { OPCODES, type OpcodeSpec } from "../../formats/dex/opcodes.ts";
import type { AssemblyInstruction } from "../../formats/dex-writer/assembly.ts";
import type { PoolReference } from "../../formats/dex-writer/model.ts";
import { fieldIdOf, methodIdOf } from "../member-ids.ts";

/** The declared descriptor of a signature-polymorphic method; undefined for any other method. */
function polymorphicDescriptor({ owner, name }: MemberRef): string | undefined {
  const returning = (type: string): string => `([Ljava/lang/Object;)${type}`;
  if (owner === "java/lang/invoke/MethodHandle") {
    return name === "invoke" || name === "invokeExact" ? returning("Ljava/lang/Object;") : undefined;
  }
  if (owner !== "java/lang/invoke/VarHandle") return undefined;
  if (/^set(Volatile|Release|Opaque)?$/.test(name)) return returning("V");
  if (/^(compareAndSet|weakCompareAndSet(Plain|Acquire|Release)?)$/.test(name)) return returning("Z");
  const returnsValue =
    /^(get(Volatile|Opaque)|(get|compareAndExchange|getAnd(Set|Add|Bitwise(Or|And|Xor)))(Acquire|Release)?)$/;
  return returnsValue.test(name) ? returning("Ljava/lang/Object;") : undefined;
}

/** Turns the references in one class's code into dex ones, sharing them between its methods. */
export class ClassContext {
  private readonly references = new Map<string | MemberRef, PoolReference>();
  /** Keyed by name and descriptor. */
  private readonly methodFlags = new Map<string, number>();

  constructor(private readonly cls: ClassFile) {
    for (const { name, descriptor, accessFlags } of cls.methods) this.methodFlags.set(name + descriptor, accessFlags);
  }

  typeReference(className: string): PoolReference {
    return this.references.get(className) ?? this.keep(className, { pool: "type", value: descriptorOf(className) });
  }

  fieldReference(field: MemberRef): PoolReference {
    return this.references.get(field) ?? this.keep(field, { pool: "field", value: fieldIdOf(field) });
  }

  /** Gives a call its opcode and its target. */
  linkCall(call: AssemblyInstruction, op: Op, method: MemberRef): void {
    const descriptor = op === Op.Invokevirtual ? polymorphicDescriptor(method) : undefined;
    if (descriptor === undefined) {
      call.spec = this.invokeSpec(op, method);
      call.reference = this.references.get(method) ?? this.keep(method, { pool: "method", value: methodIdOf(method) });
    } else {
      call.spec = OPCODES["invoke-polymorphic"];
      call.reference = { pool: "method", value: methodIdOf({ ...method, descriptor }) };
      call.protoReference = { pool: "proto", value: protoOf(method.descriptor) };
    }
  }

  private invokeSpec(op: Op, { owner, name, descriptor }: MemberRef): OpcodeSpec {
    if (op === Op.Invokestatic) return OPCODES["invoke-static"];
    if (name === "<init>") return OPCODES["invoke-direct"];
    const ownFlags = owner === this.cls.name ? this.methodFlags.get(name + descriptor) : undefined;
    if (op === Op.Invokespecial) return OPCODES[ownFlags === undefined ? "invoke-super" : "invoke-direct"];
    if (ownFlags !== undefined && ownFlags & Access.Private) return OPCODES["invoke-direct"];
    return OPCODES[op === Op.Invokevirtual ? "invoke-virtual" : "invoke-interface"];
  }

  private keep(key: string | MemberRef, reference: PoolReference): PoolReference {
    this.references.set(key, reference);
    return reference;
  }
}
