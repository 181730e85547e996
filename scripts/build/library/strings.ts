// Makes the JDK's String code work on a string that is its own `value` array: see guest/dexheap/vm/Strings.java.
import { CodeBuilder } from "../../../src/formats/classfile/code-builder.ts";
import { methodDescriptor, protoOf } from "../../../src/formats/classfile/descriptors.ts";
import { Op } from "../../../src/formats/classfile/jvm-opcodes.ts";
import type { ClassFile, Instruction, MemberRef, Method } from "../../../src/formats/classfile/model.ts";
import { Access } from "../../../src/formats/dex/access-flags.ts";
import { BuildError } from "../../support/bundle.js";
import { declaredMember } from "./hierarchy.ts";

const STRING = "java/lang/String";
const STRING_TYPE = `L${STRING};`;
const STRINGS = "dexheap/vm/Strings";
const RAW = "dexheap/vm/Raw";
const FIELDS = ["value", "coder", "hash", "hashIsZero"];

/** Appends what stands in for an instruction, or returns false to keep it. */
type Rewrite = (instruction: Instruction, code: CodeBuilder) => CodeBuilder | false;

/** The classes that get hold of a string's `value`, as an argument or otherwise. */
export function handlesStringBytes(className: string): boolean {
  return /^java\/lang\/(String(Latin1|UTF16|Coding|ConcatHelper|Builder|Buffer)?|AbstractStringBuilder)(\$|$)/.test(
    className,
  );
}

export function rewriteStringClass(cls: ClassFile): void {
  if (cls.name === STRING) {
    cls.fields = cls.fields.filter(({ name }) => !FIELDS.includes(name));
    for (const method of cls.methods.filter(({ name }) => name === "<init>")) {
      const factory: Method = { ...method, name: "create", descriptor: factoryDescriptor(method.descriptor) };
      const written = declaredMember(cls, factory) as Method | undefined;
      // Reflection presents a factory as its constructor, so it keeps that one's access, annotations and `throws`.
      factory.accessFlags |= Access.Static;
      if (written === undefined) convertToFactory(factory);
      else factory.code = written.code;
      cls.methods = [...cls.methods.filter((each) => each !== written), factory];
      // Constructors stay so that the linker and the verifier find them. The VM calls the factory instead.
      method.code = new CodeBuilder().throwNew("java/lang/InternalError", "String constructor called directly").build();
    }
  }
  for (const method of cls.methods) rewrite(method, rewriteAccess);
}

function rewrite(method: Method, rule: Rewrite): void {
  if (method.code === undefined) return;
  const instructions = method.code.instructions.flatMap((instruction) => {
    const builder = new CodeBuilder();
    if (!rule(instruction, builder)) return [instruction];
    return builder.build().instructions.map((each) => Object.assign(each, { line: instruction.line }));
  });
  method.code = { instructions, handlers: method.code.handlers };
}

function rewriteAccess({ op, member }: Instruction, code: CodeBuilder): CodeBuilder | false {
  if (member?.owner === "java/lang/System" && member.name === "arraycopy") {
    return code.member(Op.Invokestatic, STRINGS, member.name, member.descriptor);
  }
  if ((op !== Op.Getfield && op !== Op.Putfield) || member!.owner !== STRING) return false;
  switch (`${op === Op.Getfield ? "get" : "put"} ${member!.name}`) {
    case "get value":
      return asBytes(nullChecked(code));
    case "get coder":
      return nullChecked(code).member(Op.Invokestatic, STRINGS, "coder", `(${STRING_TYPE})B`);
    case "get hash":
      return nullChecked(code).member(Op.Invokestatic, STRINGS, "hash", `(${STRING_TYPE})I`);
    case "get hashIsZero":
      return code.op(Op.Pop).int(0);
    case "put hash":
      return code.member(Op.Invokestatic, STRINGS, "setHash", `(${STRING_TYPE}I)V`);
    case "put hashIsZero":
      return code.op(Op.Pop2);
    default:
      throw new BuildError(
        `This JDK writes String.${member!.name} outside a constructor, which the build cannot convert.`,
      );
  }
}

/** Reading a field of null throws, and `Raw` does not. Taking the length of the string as an array does. */
function nullChecked(code: CodeBuilder): CodeBuilder {
  return asBytes(code.op(Op.Dup)).op(Op.Arraylength).op(Op.Pop);
}

function asBytes(code: CodeBuilder): CodeBuilder {
  return code.member(Op.Invokestatic, RAW, "asBytes", "(Ljava/lang/Object;)[B");
}

function factoryDescriptor(constructorDescriptor: string): string {
  return methodDescriptor(protoOf(constructorDescriptor).parameters, STRING_TYPE);
}

/**
 * A constructor uses `this` only to assign fields and to call another constructor. So null stands in for it, the
 * fields become two locals, and the parameters move down by one.
 */
function convertToFactory(method: Method): void {
  const { instructions } = method.code!;
  const firstFree =
    2 + Math.max(2 * protoOf(method.descriptor).parameters.length, ...instructions.map(({ local }) => local));
  const [value, coder, delegated] = [firstFree, firstFree + 1, firstFree + 2];
  // Otherwise a constructor call need not be `this(...)`.
  if (instructions.some(({ op, type }) => op === Op.New && type === STRING)) {
    throw new BuildError(
      `String${method.descriptor} allocates a string; give guest/java/lang/StringPatch.java a factory for it.`,
    );
  }
  const isConstructorOf = (member: MemberRef | undefined, owner: string): boolean =>
    member?.owner === owner && member.name === "<init>";
  const delegates = instructions.some(({ member }) => isConstructorOf(member, STRING));

  rewrite(method, (instruction, code) => {
    const { op, member, local } = instruction;
    if (op === Op.Aload && local === 0) return code.op(Op.AconstNull);
    if (local > 0) instruction.local--;
    if (isConstructorOf(member, "java/lang/Object")) return code.op(Op.Pop);
    if (isConstructorOf(member, STRING)) {
      code.member(Op.Invokestatic, STRING, "create", factoryDescriptor(member!.descriptor));
      return code.store(STRING_TYPE, delegated).op(Op.Pop);
    }
    if (op === Op.Putfield && member!.owner === STRING) {
      if (member!.name === "hash") return code.op(Op.Pop2);
      return code.store(member!.descriptor, member!.name === "value" ? value : coder).op(Op.Pop);
    }
    if (op !== Op.Return) return false;
    if (delegates) return code.load(STRING_TYPE, delegated).return(STRING_TYPE);
    code.load("[B", value).load("B", coder);
    return code.member(Op.Invokestatic, STRINGS, "make", `([BB)${STRING_TYPE}`).return(STRING_TYPE);
  });
}
