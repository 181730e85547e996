import type { CodeBuilder } from "../../formats/classfile/code-builder.ts";
import { isReferenceType, protoOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import { type Constant, type DynamicSite, type Label, newLabel } from "../../formats/classfile/model.ts";

/** Falls through if the target, under the restart index on the stack, matches; else goes to `miss`. */
type Test = (code: CodeBuilder, miss: Label) => void;

/** `SwitchBootstraps.typeSwitch` and `enumSwitch`: the first matching label from the restart index on. */
export function expandSwitch(code: CodeBuilder, site: DynamicSite): boolean {
  const { parameters, returnType } = protoOf(site.descriptor);
  if (parameters.length !== 2 || !isReferenceType(parameters[0]) || parameters[1] + returnType !== "II") return false;
  const tests = site.arguments.map((label) => testFor(label, site.bootstrap.member.name === "enumSwitch"));
  if (!tests.every((test) => test !== undefined)) return false;

  const [present, done] = [newLabel(), newLabel()];
  const answer = (index: number): CodeBuilder => code.int(index).slide(2).branch(Op.Goto, done);
  code.pick(1).branch(Op.Ifnonnull, present);
  answer(-1).place(present);
  tests.forEach((test, index) => {
    const miss = newLabel();
    code.pick(0).int(index).branch(Op.IfIcmpgt, miss);
    test(code, miss);
    answer(index).place(miss);
  });
  answer(tests.length).place(done);
  return true;
}

function testFor(label: Constant, namesEnumConstants: boolean): Test | undefined {
  switch (label.kind) {
    case "class":
      return instanceTest(label.value);
    case "string":
      if (namesEnumConstants) return enumTest("java/lang/Enum", label.value);
      return (code, miss) => equalsText(code.string(label.value).pick(2), miss);
    case "int":
      return intTest(label.value);
    case "dynamic": {
      // A qualified enum constant is EnumDesc.of(ClassDesc.of(binaryName), name).
      const [type, name] = factoryArguments(label, "java/lang/Enum$EnumDesc");
      const [binaryName] = factoryArguments(type, "java/lang/constant/ClassDesc");
      if (binaryName?.kind !== "string" || name?.kind !== "string") return undefined;
      return enumTest(binaryName.value.replaceAll(".", "/"), name.value);
    }
    default:
      return undefined;
  }
}

/** The arguments of a constant that is computed by `owner.of(...)`; none for any other constant. */
function factoryArguments(constant: Constant | undefined, owner: string): readonly (Constant | undefined)[] {
  if (constant?.kind !== "dynamic") return [];
  const [factory, ...rest] = constant.value.arguments;
  const method = factory?.kind === "method-handle" ? factory.value.member : undefined;
  return method?.owner === owner && method.name === "of" ? rest : [];
}

function instanceTest(type: string): Test {
  return (code, miss) => code.pick(1).op(Op.Instanceof, { type }).branch(Op.Ifeq, miss);
}

function equalsText(code: CodeBuilder, miss: Label): void {
  code.member(Op.Invokevirtual, "java/lang/String", "equals", "(Ljava/lang/Object;)Z").branch(Op.Ifeq, miss);
}

function enumTest(type: string, name: string): Test {
  return (code, miss) => {
    instanceTest(type)(code, miss);
    code.string(name).pick(2).cast("Ljava/lang/Enum;");
    equalsText(code.member(Op.Invokevirtual, "java/lang/Enum", "name", "()Ljava/lang/String;"), miss);
  };
}

function intTest(value: number): Test {
  return (code, miss) => {
    const [notNumber, compare] = [newLabel(), newLabel()];
    instanceTest("java/lang/Number")(code, notNumber);
    code.pick(1).unbox("I", "java/lang/Number").branch(Op.Goto, compare).place(notNumber);
    instanceTest("java/lang/Character")(code, miss);
    code.pick(1).unbox("C").place(compare).int(value).branch(Op.IfIcmpne, miss);
  };
}
