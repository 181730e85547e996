import { CodeBuilder } from "../../formats/classfile/code-builder.ts";
import { protoOf, slotsOf } from "../../formats/classfile/descriptors.ts";
import { Op } from "../../formats/classfile/jvm-opcodes.ts";
import type { ClassFile, Code, DynamicSite, Instruction, Method } from "../../formats/classfile/model.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import type { WorkBudget } from "../code-error.ts";
import { expandSite } from "./sites.ts";
import { inlineSubroutines } from "./subroutines.ts";
import { addMonitor } from "./synchronized.ts";

/** A generated class is named after its host, this, and a number. */
export const LAMBDA_INFIX = "$$Lambda$";

/** A site of five bytes can expand without bound, so what it expands to is charged as well. */
const STEPS_PER_EXPANDED_ITEM = 100;

function needsRewrite({ op, constant }: Instruction): boolean {
  return op === Op.Invokedynamic || op === Op.Multianewarray || constant?.kind === "dynamic";
}

/** Rewrites one class's methods into stack code that has a direct dex equivalent. The originals are left alone. */
export class Desugarer {
  /** The classes that the rewritten code needs. */
  readonly generated: ClassFile[] = [];

  constructor(private readonly host: ClassFile) {}

  desugar(method: Method, original: Code, budget: WorkBudget): Code {
    let code = original;
    if (code.instructions.some(({ op }) => op === Op.Jsr || op === Op.Ret)) code = inlineSubroutines(code, budget);
    if (code.instructions.some(needsRewrite)) code = this.rewrite(code, budget);
    if (method.accessFlags & Access.Synchronized && method.name !== "<clinit>") {
      const slots = protoOf(method.descriptor).parameters.reduce((sum, type) => sum + slotsOf(type), 1);
      code = addMonitor(code, method.accessFlags & Access.Static ? this.host.name : undefined, slots);
    }
    return code;
  }

  private rewrite({ instructions, handlers }: Code, budget: WorkBudget): Code {
    const code = new CodeBuilder();
    for (const instruction of instructions) {
      const { line, site, constant } = instruction;
      if (!needsRewrite(instruction)) {
        code.place(instruction);
        continue;
      }
      const sizeBefore = code.size;
      if (site !== undefined) this.callSite(code, site);
      else if (constant?.kind === "dynamic") emitUnsupported(code, "dynamically computed constants", constant.value);
      else emitMultiArray(code, instruction);
      code.setLineFrom(sizeBefore, line);
      budget.spend(STEPS_PER_EXPANDED_ITEM * (code.size - sizeBefore + (site?.arguments.length ?? 0)));
    }
    return { instructions: code.build().instructions, handlers };
  }

  private callSite(code: CodeBuilder, site: DynamicSite): void {
    const { host, generated } = this;
    const context = { hostName: host.name, className: host.name + LAMBDA_INFIX + (generated.length + 1) };
    const define = (cls: ClassFile): void => {
      generated.push({ ...cls, nestHost: host.nestHost ?? host.name });
    };
    const hasDynamicArgument = site.arguments.some(({ kind }) => kind === "dynamic");
    const mayExpand = !hasDynamicArgument || site.bootstrap.member.owner === "java/lang/runtime/SwitchBootstraps";
    if (mayExpand && expandSite(code, site, context, define)) return;
    if (hasDynamicArgument) emitUnsupported(code, "call sites with dynamically computed arguments", site);
    else code.op(Op.Invokedynamic, { site });
  }
}

/** Ends the run by name if it is reached. Nothing after it runs, so the stack's shape no longer matters. */
function emitUnsupported(code: CodeBuilder, what: string, { bootstrap }: DynamicSite): void {
  code.string(`${what} (${bootstrap.member.owner.replaceAll("/", ".")}.${bootstrap.member.name})`);
  code.member(Op.Invokestatic, "dexheap/vm/Vm", "unsupported", "(Ljava/lang/String;)V");
  code.op(Op.AconstNull).op(Op.Athrow);
}

function emitMultiArray(code: CodeBuilder, { type, count }: Instruction): void {
  if (count === 1) {
    code.op(Op.Newarray, { type });
    return;
  }
  code.classLiteral(type!.slice(count));
  code.array("I", count, (index) => code.pick(count + 3 - index));
  code.member(Op.Invokestatic, "java/lang/reflect/Array", "newInstance", "(Ljava/lang/Class;[I)Ljava/lang/Object;");
  code.slide(count).cast(type!);
}
