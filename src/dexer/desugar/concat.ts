import type { CodeBuilder } from "../../formats/classfile/code-builder.ts";
import { isReferenceType, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { Constant, DynamicSite } from "../../formats/classfile/model.ts";

const BUILDER = "java/lang/StringBuilder";
const STRING = "Ljava/lang/String;";
const OBJECT = "Ljava/lang/Object;";
const ARGUMENT_MARK = "\u0001";
const CONSTANT_MARK = "\u0002";

/** Literal text, or a value of `type` that `push` puts on top of the builder. */
export type TextPart = string | { type: string; push(): void };

/** Pushes the parts, joined. */
export function emitJoin(code: CodeBuilder, parts: readonly TextPart[]): void {
  code.allocate(BUILDER).member(Op.Invokespecial, BUILDER, "<init>", "()V");
  for (const part of parts) {
    if (part === "") continue;
    code.pick(0);
    if (typeof part === "string") code.string(part);
    else part.push();
    const type = typeof part === "string" ? STRING : appendedType(part.type);
    // Keeping the builder that is already there saves fetching the same one from each call.
    code.member(Op.Invokevirtual, BUILDER, "append", `(${type})L${BUILDER};`).op(Op.Pop);
  }
  code.member(Op.Invokevirtual, BUILDER, "toString", `()${STRING}`);
}

/** How many values `emitJoin` has put on the stack when it calls `push`. */
export const JOIN_DEPTH = 2;

function appendedType(type: string): string {
  if (type === "B" || type === "S") return "I";
  return isReferenceType(type) && type !== STRING ? OBJECT : type;
}

const CONSTANT_TYPES: Partial<Record<Constant["kind"], string>> = {
  int: "I",
  long: "J",
  float: "F",
  double: "D",
  string: STRING,
};

/** `StringConcatFactory.makeConcat` and `makeConcatWithConstants`. */
export function expandConcat(code: CodeBuilder, site: DynamicSite): boolean {
  const { parameters, returnType } = protoOf(site.descriptor);
  const [recipe, ...constants]: readonly Constant[] =
    site.bootstrap.member.name === "makeConcat"
      ? [{ kind: "string", value: ARGUMENT_MARK.repeat(parameters.length) }]
      : site.arguments;
  if (recipe?.kind !== "string" || !isReferenceType(returnType)) return false;
  const pieces = recipe.value.split(new RegExp(`([${ARGUMENT_MARK}${CONSTANT_MARK}])`));
  const count = (mark: string): number => pieces.filter((piece) => piece === mark).length;
  if (count(ARGUMENT_MARK) !== parameters.length || count(CONSTANT_MARK) !== constants.length) return false;

  let nextArgument = 0;
  let nextConstant = 0;
  const parts = pieces.map((piece): TextPart => {
    if (piece === ARGUMENT_MARK) {
      const index = nextArgument++;
      return { type: parameters[index], push: () => code.pick(JOIN_DEPTH + parameters.length - 1 - index) };
    }
    if (piece !== CONSTANT_MARK) return piece;
    const constant = constants[nextConstant++];
    return { type: CONSTANT_TYPES[constant.kind] ?? OBJECT, push: () => code.constant(constant) };
  });
  emitJoin(code, parts);
  code.slide(parameters.length);
  return true;
}
