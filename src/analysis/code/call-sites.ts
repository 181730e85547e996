// Finds every call of one method, with its arguments where they are constants.
import { Access } from "../../formats/dex/access-flags.ts";
import { lineAt } from "../../formats/dex/debug-info.ts";
import type { DexFile } from "../../formats/dex/dex-file.ts";
import { type Instruction, MalformedCodeError } from "../../formats/dex/instructions.ts";
import type { FieldDef, FieldId, MethodDef, MethodId } from "../../formats/dex/records.ts";
import { type ClassIndex, instructionsOf, type Member, methodsOf } from "./class-index.ts";
import { type ConstantRules, type Expression, operandsOfCalls, unknown } from "./constants.ts";

export interface CallSite {
  readonly caller: Member<MethodDef>;
  /** In code units. */
  readonly pc: number;
  /** -1 if unknown. */
  readonly line: number;
  /** The receiver, unless the method is static or a constructor, then the arguments. */
  readonly operands: readonly Expression[];
}

/** Library classes whose methods with a result depend on their arguments alone, and change none of them. */
const PURE_CLASSES =
  /^L(java\/lang\/(String|Byte|Short|Character|Integer|Long)|android\/util\/Base64|java\/util\/Base64(\$\w+)?|java\/nio\/charset\/Charset);$/;

export function findCallSites(index: ClassIndex, target: MethodId, describe: (method: MethodId) => string): CallSite[] {
  const declared = index.resolveMethod(target)?.def;
  const isTarget = (method: MethodId): boolean =>
    method.name === target.name && index.resolveMethod(method)?.def === declared;
  const statics = new StaticFields(index);
  const rules: ConstantRules = {
    describe,
    staticField: (field) => statics.expressionOf(field),
    callKind(method) {
      if (isTarget(method)) return "mutates";
      const isPure = PURE_CLASSES.test(method.owner) && (method.proto.returnType !== "V" || method.name === "<init>");
      return isPure ? "pure" : undefined;
    },
  };
  const poolEntries = new Map<DexFile, Set<number>>();
  return index.appClasses.flatMap((owner) => {
    const { dex } = owner;
    if (!poolEntries.has(dex)) {
      const all = Array.from({ length: dex.poolSize("method") }, (_, i) => i);
      poolEntries.set(dex, new Set(all.filter((i) => dex.methodName(i) === target.name && isTarget(dex.method(i)))));
    }
    const entries = poolEntries.get(dex)!;
    const isCall = ({ spec, index }: Instruction): boolean => spec.pool === "method" && entries.has(index);
    return entries.size === 0 ? [] : methodsOf(owner).flatMap((caller) => sitesIn(caller, rules, isCall));
  });
}

function sitesIn(caller: Member<MethodDef>, rules: ConstantRules, isCall: (each: Instruction) => boolean): CallSite[] {
  const instructions = instructionsOf(caller);
  const calls = instructions.filter(isCall);
  if (calls.length === 0) return [];
  const code = caller.owner.dex.code(caller.def.codeOffset);
  let found = new Map<Instruction, Expression[]>();
  let reason = "no path reaches the call";
  try {
    found = operandsOfCalls(code, instructions, rules, isCall);
  } catch (error) {
    if (!(error instanceof MalformedCodeError)) throw error;
    reason = error.fault;
  }
  return calls.map((call) => ({
    caller,
    pc: call.pc,
    line: lineAt(code, call.pc),
    operands: found.get(call) ?? [unknown(reason)],
  }));
}

/** A static field is a constant if nothing but its class's initialiser assigns it. */
class StaticFields {
  private knownReassigned: Set<FieldDef> | undefined;

  constructor(private readonly index: ClassIndex) {}

  expressionOf(field: FieldId): Expression {
    const resolved = this.index.resolveField(field);
    if (!resolved) return unknown(`it is the field ${field.name}, which no file defines`);
    const { owner, def } = resolved;
    if (!(def.accessFlags & Access.Final) && (this.index.isLibrary(owner) || this.reassigned.has(def))) {
      return unknown(`it is the static field ${field.name}, which is assigned after its class is initialised`);
    }
    // A value that is in the file can be had even if the class cannot be loaded.
    const value = owner.staticValues()[owner.staticFields.indexOf(def)];
    const initializer = methodsOf(owner).filter((method) => method.def.id.name === "<clinit>");
    if (value?.kind === "string" && !initializer.some((method) => this.assignedBy(method).includes(def))) {
      return { kind: "string", text: value.value };
    }
    return { kind: "static", field: def.id };
  }

  private get reassigned(): Set<FieldDef> {
    this.knownReassigned ??= new Set(
      this.index.appClasses.flatMap(methodsOf).flatMap((method) => {
        const isInitializer = method.def.accessFlags & Access.Constructor && method.def.accessFlags & Access.Static;
        return this.assignedBy(method).filter(({ id }) => !isInitializer || id.owner !== method.owner.descriptor);
      }),
    );
    return this.knownReassigned;
  }

  private assignedBy(method: Member<MethodDef>): FieldDef[] {
    return instructionsOf(method).flatMap(({ operation, index }) =>
      operation.startsWith("sput") ? (this.index.resolveField(method.owner.dex.field(index))?.def ?? []) : [],
    );
  }
}
