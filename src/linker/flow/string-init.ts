// A string keeps its characters inside itself, so it cannot be allocated before its length is known. As on ART,
// `new String(...)` therefore becomes a call of a factory.

import { methodDescriptor, protoOf } from "../../formats/classfile/descriptors.ts";
import type { CodeItem } from "../../formats/dex/code-item.ts";
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { MethodId } from "../../formats/dex/records.ts";
import { FlowGraph } from "./blocks.ts";
import { replaceInstructions, synthesise } from "./editing.ts";
import { type ForwardAnalysis, solveForward } from "./forward.ts";
import { writtenCount } from "./registers.ts";

const STRING = "Ljava/lang/String;";

function isStringConstructor({ owner, name }: MethodId): boolean {
  return owner === STRING && name === "<init>";
}

/**
 * The method that a rewritten instruction's `index` stands for. The factory is not in the caller's pool, so the
 * call keeps the constructor's index. Every other method stands for itself.
 */
export function calledMethod(id: MethodId): MethodId {
  if (!isStringConstructor(id)) return id;
  return { owner: STRING, name: "create", proto: protoOf(methodDescriptor(id.proto.parameters, STRING)) };
}

/**
 * Turns each new-instance of String into a null, and its constructor call into an invoke-static, a
 * move-result-object and a move-object for each other register that held the unfinished string. They share the
 * call's pc. Takes over `instructions`.
 */
export function rewriteStringInit(code: CodeItem, instructions: Instruction[]): Instruction[] {
  let allocatesString = false;
  for (let i = 0; i < instructions.length && !allocatesString; i++) {
    allocatesString = isStringAllocation(code, instructions[i]);
  }
  if (!allocatesString) return instructions;

  const analysis = new UnfinishedStrings(code, instructions);
  solveForward(new FlowGraph(code, instructions), new Int32Array(code.registers), analysis);
  return replaceInstructions(instructions, (instruction, index) => {
    const aliases = analysis.aliases.get(index);
    if (aliases !== undefined) return factoryCall(instruction, aliases);
    return [analysis.allocations.has(index) ? synthesise("const/16", instruction.pc, instruction.a) : instruction];
  });
}

function isStringAllocation({ dex }: CodeItem, { operation, index }: Instruction): boolean {
  return operation === "new-instance" && dex.type(index) === STRING;
}

/** For each register, one more than the index of the new-instance whose unfinished string it holds, or 0. */
class UnfinishedStrings implements ForwardAnalysis<Int32Array> {
  readonly allocations = new Set<number>();
  /** For each constructor call, the registers that hold its receiver. */
  readonly aliases = new Map<number, number[]>();

  constructor(
    private readonly code: CodeItem,
    private readonly instructions: readonly Instruction[],
  ) {}

  step(origins: Int32Array, index: number): void {
    const instruction = this.instructions[index];
    const { a, b, operation, args } = instruction;
    if (operation === "move-object") origins[a] = origins[b];
    else if (isStringAllocation(this.code, instruction)) {
      origins[a] = index + 1;
      this.allocations.add(index);
    } else if (operation === "invoke-direct" && isStringConstructor(this.code.dex.method(instruction.index))) {
      const origin = origins[args[0]];
      const aliases = origin === 0 ? [args[0]] : [...origins.keys()].filter((register) => origins[register] === origin);
      for (const register of aliases) origins[register] = 0;
      this.aliases.set(index, aliases);
    } else origins.fill(0, a, a + writtenCount(instruction));
  }

  merge(origins: Int32Array, incoming: Int32Array): boolean {
    let changed = false;
    for (let register = 0; register < origins.length; register++) {
      if (origins[register] === 0 || origins[register] === incoming[register]) continue;
      origins[register] = 0;
      changed = true;
    }
    return changed;
  }
}

function factoryCall({ pc, index, args, handlers }: Instruction, [first, ...others]: number[]): Instruction[] {
  const call = synthesise("invoke-static/range", pc);
  call.index = index;
  call.args = args.slice(1);
  call.handlers = handlers;
  const copies = others.map((alias) => synthesise("move-object/16", pc, alias, first));
  return [call, synthesise("move-result-object", pc, first), ...copies];
}
