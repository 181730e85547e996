import { slotsOf } from "../../formats/classfile/descriptors.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import type { CodeItem, DexFile } from "../../formats/dex/dex-file.ts";
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { OperandType } from "../../formats/dex/opcodes.ts";
import type { MethodDef } from "../../formats/dex/records.ts";
import { type Block, type FlowGraph, fallsThrough } from "../flow/blocks.ts";
import { type ForwardAnalysis, solveForward } from "../flow/forward.ts";
import type { Guard } from "../flow/guards.ts";
import { operandRegister } from "../flow/registers.ts";
import { checkCall, protoOfCall } from "./call-rules.ts";
import {
  checkElementAccess,
  checkFieldAccess,
  checkFill,
  checkFilledArray,
  numberType,
  readArray,
  variantHandles,
} from "./data-rules.ts";
import { Frame } from "./frame.ts";
import { Fit, isArray, OBJECT } from "./hierarchy.ts";
import { type RegisterTypes, THIS, Type } from "./register-types.ts";
import type { Structure } from "./structure.ts";

const THROWABLE = "Ljava/lang/Throwable;";

/** Infers the type of every register at every reachable instruction, and checks each use against it. */
export class TypeChecker implements ForwardAnalysis<Int32Array> {
  private readonly code: CodeItem;
  private readonly dex: DexFile;
  private readonly instructions: readonly Instruction[];
  private readonly frame: Frame;

  constructor(
    private readonly graph: FlowGraph,
    private readonly structure: Structure,
    private readonly method: MethodDef,
    private readonly types: RegisterTypes,
    /** Whether a branch on instance-of narrows the type of the register that was tested. */
    private readonly narrows: boolean,
  ) {
    this.code = graph.code;
    this.dex = graph.code.dex;
    this.instructions = graph.instructions;
    this.frame = new Frame(graph.code, types);
  }

  /** Throws MalformedCodeError at the first fault. */
  check(): Guard[] {
    this.passArguments();
    solveForward(this.graph, this.frame.cells, this);
    return [...this.frame.guards.values()].flat();
  }

  merge(cells: Int32Array, incoming: Int32Array): boolean {
    let changed = false;
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] === incoming[i]) continue;
      const merged = this.types.merge(cells[i], incoming[i]);
      changed ||= merged !== cells[i];
      cells[i] = merged;
    }
    return changed;
  }

  step(cells: Int32Array, index: number): void {
    const { frame } = this;
    const instruction = this.instructions[index];
    const { pc, spec } = instruction;
    frame.enter(cells, index, pc);
    if (fallsThrough(instruction)) {
      const next = this.instructions[index + 1];
      if (next?.pc !== pc + spec.units) frame.fail("control runs past the end of the code");
      if (next.operation === "move-exception") frame.fail("control falls through to move-exception");
    }

    if (spec.pool === "method" || spec.pool === "call-site") {
      checkCall(frame, this.dex, instruction, this.method.id.owner);
    } else if (spec.pool === "field") checkFieldAccess(frame, instruction, this.dex.field(instruction.index));
    else if (spec.pool === "type") this.checkTypeUse(instruction, index);
    else if (spec.flow === "return") this.checkReturn(instruction);
    else if (spec.format === "23x" && spec.reads.includes("object")) checkElementAccess(frame, instruction);
    else this.checkOther(instruction, index);
  }

  refine(cells: Int32Array, from: Block, to: Block): Int32Array {
    if (!this.narrows || from.successors.length !== 2) return cells;
    const { isTarget } = this.structure;
    const index = from.end - 1;
    const branch = this.instructions[index];
    const test = this.instructions[index - 1];
    const isTestTrue = branch.operation === (to.start === branch.target ? "if-nez" : "if-eqz");
    if (!isTestTrue || isTarget[index] === 1 || test?.operation !== "instance-of") return cells;
    if (test.a !== branch.a || test.a === test.b) return cells;

    const tested = this.dex.type(test.index);
    const before = this.types.reference(cells[test.b]);
    if (before === undefined || this.types.hierarchy.fit(OBJECT, tested) === Fit.Yes) return cells;
    if (this.types.hierarchy.fit(tested, this.types.commonSuperclass(before.descriptors)) !== Fit.Yes) return cells;
    const narrowed = cells.slice();
    narrowed[test.b] = this.types.of(tested);
    // Compilers copy a high register down just to test it.
    const copy = isTarget[index - 1] === 1 ? undefined : this.instructions[index - 2];
    if (copy?.operation === "move-object" && copy.a === test.b && copy.b !== test.a)
      narrowed[copy.b] = narrowed[test.b];
    return narrowed;
  }

  private passArguments(): void {
    const { frame, types } = this;
    const { owner, name, proto } = this.method.id;
    const isStatic = (this.method.accessFlags & Access.Static) !== 0;
    const ins = proto.parameters.reduce((sum, parameter) => sum + slotsOf(parameter), isStatic ? 0 : 1);
    if (ins !== this.code.ins) frame.fail(`the arguments take ${ins} registers, but the code expects ${this.code.ins}`);

    const mustConstruct = !isStatic && name === "<init>" && owner !== OBJECT;
    if (!mustConstruct) frame.markThisConstructed();
    let register = this.code.registers - ins;
    if (!isStatic) frame.write(register++, mustConstruct ? types.unconstructed(owner, THIS) : types.of(owner));
    for (const parameter of proto.parameters) {
      frame.write(register, types.of(parameter));
      register += slotsOf(parameter);
    }
  }

  private checkOther(instruction: Instruction, index: number): void {
    const { frame, types } = this;
    const { a, b, spec } = instruction;
    switch (instruction.operation) {
      case "move-result":
      case "move-result-wide":
      case "move-result-object":
        frame.write(a, types.of(this.resultBefore(instruction, index)));
        break;
      case "const":
        frame.write(a, instruction.literal === 0 ? Type.Zero : Type.Narrow);
        break;
      case "const-string":
        frame.write(a, types.of("Ljava/lang/String;"));
        break;
      case "move":
        if (frame.cells[b] !== Type.Conflict) frame.readNumber(b, Type.Narrow);
        frame.write(a, frame.cells[b]);
        break;
      case "move-object":
        if (frame.cells[b] !== Type.Conflict && !frame.holdsReference(b)) frame.mismatch(b, "an object");
        frame.write(a, frame.cells[b]);
        break;
      case "move-wide":
        frame.write(a, frame.readNumber(b, Type.Wide));
        break;
      case "if-eqz":
      case "if-nez":
        if (!frame.holdsReference(a)) frame.readNumber(a, Type.Int);
        break;
      case "if-eq":
      case "if-ne":
        if (frame.holdsReference(a) && frame.holdsReference(b)) break;
        frame.readNumber(a, Type.Int);
        frame.readNumber(b, Type.Int);
        break;
      case "array-length":
        readArray(frame, b);
        frame.write(a, Type.Int);
        break;
      case "throw":
        frame.readAs(a, THROWABLE);
        break;
      case "move-exception":
        frame.write(a, this.caughtAt(index));
        break;
      case "monitor-enter":
      case "monitor-exit":
        if (!frame.holdsReference(a)) frame.mismatch(a, "an object");
        break;
      case "fill-array-data":
        checkFill(frame, instruction);
        break;
      case "const-method-handle":
        frame.write(a, types.of("Ljava/lang/invoke/MethodHandle;"));
        break;
      case "const-method-type":
        frame.write(a, types.of("Ljava/lang/invoke/MethodType;"));
        break;
      default:
        // The rest work on numbers alone, so the opcode table says all that there is to check.
        for (let i = 0; i < spec.reads.length; i++) {
          frame.readNumber(operandRegister(instruction, i), numberType(spec.reads[i]));
        }
        if (spec.writes !== undefined) frame.write(a, numberType(spec.writes));
    }
  }

  private checkTypeUse(instruction: Instruction, index: number): void {
    const { frame, types } = this;
    const { a, b, operation } = instruction;
    const type = this.dex.type(instruction.index);
    if (operation !== "const-class" && type.length === 1) frame.fail(`${operation} names the primitive type ${type}`);
    switch (operation) {
      case "const-class":
        frame.write(a, types.of("Ljava/lang/Class;"));
        break;
      case "check-cast":
        frame.readObject(a);
        frame.write(a, types.of(type));
        break;
      case "instance-of":
        frame.readObject(b);
        frame.write(a, Type.Int);
        break;
      case "new-instance":
        if (isArray(type)) frame.fail(`new-instance names the array type ${type}`);
        frame.write(a, types.unconstructed(type, index));
        break;
      case "new-array":
        if (!isArray(type)) frame.fail(`new-array names the class ${type}`);
        frame.readNumber(b, Type.Int);
        frame.write(a, types.of(type));
        break;
      default:
        checkFilledArray(frame, instruction, type);
    }
  }

  private checkReturn({ a, spec }: Instruction): void {
    const { frame } = this;
    const { returnType } = this.method.id.proto;
    const matches = spec.reads.length === 0 ? returnType === "V" : carries(spec.reads[0], returnType);
    if (!matches) frame.fail(`${spec.name} is in a method that returns ${returnType}`);
    if (returnType !== "V") frame.readAs(a, returnType);
    if (!frame.isThisConstructed) frame.fail("the constructor returns without calling another constructor");
  }

  private resultBefore({ spec }: Instruction, index: number): string {
    const previous = this.structure.isTarget[index] === 1 ? undefined : this.instructions[index - 1];
    let result = "V";
    if (previous?.operation === "filled-new-array") result = this.dex.type(previous.index);
    else if (previous?.operation.startsWith("invoke-")) result = protoOfCall(this.dex, previous).returnType;
    if (!carries(spec.writes!, result)) this.frame.fail(`${spec.name} does not follow a call with such a result`);
    return result;
  }

  private caughtAt(index: number): Type {
    const caught = [...this.structure.caughtTypes.get(index)!].map((typeIndex) => {
      const descriptor = typeIndex < 0 ? THROWABLE : this.dex.type(typeIndex);
      if (this.types.hierarchy.fit(descriptor, THROWABLE) === Fit.No) this.frame.fail(`${descriptor} cannot be caught`);
      return descriptor;
    });
    return this.types.anyOf(caught);
  }
}

/** Results have no variants for the small integers: they travel as ints. */
function carries(variant: OperandType, descriptor: string): boolean {
  return variantHandles(variant, "ZBCS".includes(descriptor) ? "I" : descriptor);
}
