import { type CodeBuilder, wrapperOf } from "../../formats/classfile/code-builder.ts";
import { isReferenceType, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import { type DynamicSite, type MemberRef, newLabel, ReferenceKind } from "../../formats/classfile/model.ts";
import { emitJoin, JOIN_DEPTH, type TextPart } from "./concat.ts";

const OBJECTS = "java/util/Objects";
const OBJECT = "Ljava/lang/Object;";

/** `ObjectMethods.bootstrap`: a record's `toString`, `hashCode` or `equals`. */
export function expandRecordMethod(code: CodeBuilder, site: DynamicSite): boolean {
  const [record, names, ...getters] = site.arguments;
  if (record?.kind !== "class" || names?.kind !== "string") return false;
  const fields = getters.flatMap((getter) =>
    getter.kind === "method-handle" && getter.value.kind === ReferenceKind.GetField ? [getter.value.member] : [],
  );
  if (fields.length !== getters.length) return false;
  const { parameters, returnType } = protoOf(site.descriptor);
  switch (`${site.name} ${parameters.length} ${returnType}`) {
    case "toString 1 Ljava/lang/String;":
      emitToString(code, record.value, names.value.split(";"), fields);
      return true;
    case "hashCode 1 I":
      emitHashCode(code, fields);
      return true;
    case "equals 2 Z":
      emitEquals(code, record.value, fields);
      return true;
    default:
      return false;
  }
}

function emitToString(code: CodeBuilder, record: string, names: readonly string[], fields: readonly MemberRef[]): void {
  const simpleName: TextPart = {
    type: "Ljava/lang/String;",
    push: () =>
      code
        .constant({ kind: "class", value: record })
        .member(Op.Invokevirtual, "java/lang/Class", "getSimpleName", "()Ljava/lang/String;"),
  };
  const components = fields.flatMap((member, index): TextPart[] => [
    `${index === 0 ? "[" : ", "}${names[index] ?? member.name}=`,
    { type: member.descriptor, push: () => code.pick(JOIN_DEPTH).op(Op.Getfield, { member }) },
  ]);
  emitJoin(code, [simpleName, ...components, fields.length === 0 ? "[]" : "]"]);
  code.slide(1);
}

function emitHashCode(code: CodeBuilder, fields: readonly MemberRef[]): void {
  if (fields.length === 0) code.int(0);
  fields.forEach((member, index) => {
    const type = member.descriptor;
    if (index > 0) code.int(31).op(Op.Imul);
    code.pick(Math.min(index, 1)).op(Op.Getfield, { member });
    if (isReferenceType(type)) code.member(Op.Invokestatic, OBJECTS, "hashCode", `(${OBJECT})I`);
    else if (!"BCSI".includes(type)) code.member(Op.Invokestatic, wrapperOf(type), "hashCode", `(${type})I`);
    if (index > 0) code.op(Op.Iadd);
  });
  code.slide(1);
}

function emitEquals(code: CodeBuilder, record: string, fields: readonly MemberRef[]): void {
  const [same, different, done] = [newLabel(), newLabel(), newLabel()];
  code.pick(1).pick(1).branch(Op.IfAcmpeq, same);
  code.pick(0).op(Op.Instanceof, { type: record }).branch(Op.Ifeq, different);
  // The JDK compares the last component first, which the components' own `equals` can observe.
  for (const member of fields.toReversed()) {
    const type = member.descriptor;
    code.pick(1).op(Op.Getfield, { member });
    code.pick(1).op(Op.Checkcast, { type: record }).op(Op.Getfield, { member });
    if (isReferenceType(type)) {
      code.member(Op.Invokestatic, OBJECTS, "equals", `(${OBJECT}${OBJECT})Z`).branch(Op.Ifeq, different);
    } else if (type === "F" || type === "D") {
      code.member(Op.Invokestatic, wrapperOf(type), "compare", `(${type}${type})I`).branch(Op.Ifne, different);
    } else if (type === "J") {
      code.op(Op.Lcmp).branch(Op.Ifne, different);
    } else {
      code.branch(Op.IfIcmpne, different);
    }
  }
  code.place(same).int(1).slide(2).branch(Op.Goto, done);
  code.place(different).int(0).slide(2).place(done);
}
