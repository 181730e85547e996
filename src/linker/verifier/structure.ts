import type { CodeItem } from "../../formats/dex/code-item.ts";
import { type Handler, type Instruction, MalformedCodeError } from "../../formats/dex/instructions.ts";
import { forEachRead, writtenCount } from "../flow/registers.ts";

/** What the checks that need no types find out about the ways into each instruction. */
export interface Structure {
  /** 1 for each instruction that a branch, a switch or a handler leads to. */
  readonly isTarget: Uint8Array;
  /** For each handler, the indices of the types it catches; -1 for all. */
  readonly caughtTypes: ReadonlyMap<number, ReadonlySet<number>>;
}

/** Checks that every operand, reachable or not, names a register or pool entry that exists. */
export function checkStructure(code: CodeItem, instructions: readonly Instruction[]): Structure {
  const { dex, registers } = code;
  const isTarget = new Uint8Array(instructions.length);
  const caughtTypes = new Map<number, Set<number>>();
  const seenHandlers = new Set<readonly Handler[]>();
  let pc = 0;

  function fail(fault: string): never {
    throw new MalformedCodeError(code, pc, fault);
  }
  function checkRegister(register: number): void {
    if (register >= registers) fail(`register v${register} is out of range: the method has ${registers}`);
  }
  function checkBranch(target: number): void {
    if (instructions[target].operation === "move-exception") fail("a branch leads to move-exception");
    isTarget[target] = 1;
  }
  function checkHandler({ typeIndex, target }: Handler): void {
    if (typeIndex >= dex.poolSize("type")) fail(`the caught type ${typeIndex} is out of range`);
    isTarget[target] = 1;
    caughtTypes.set(target, (caughtTypes.get(target) ?? new Set<number>()).add(typeIndex));
  }

  if (instructions[0].operation === "move-exception") fail("the method starts with move-exception");
  for (const instruction of instructions) {
    const { spec, index, handlers } = instruction;
    pc = instruction.pc;
    forEachRead(instruction, checkRegister);
    if (spec.writes !== undefined) checkRegister(instruction.a + writtenCount(instruction) - 1);
    if (spec.pool !== undefined && index >= dex.poolSize(spec.pool)) fail(`${spec.pool} ${index} is out of range`);
    if (instruction.protoIndex >= dex.poolSize("proto")) fail(`proto ${instruction.protoIndex} is out of range`);
    if (instruction.target >= 0) checkBranch(instruction.target);
    instruction.cases?.targets.forEach(checkBranch);
    if (handlers.length > 0 && !seenHandlers.has(handlers)) {
      seenHandlers.add(handlers);
      handlers.forEach(checkHandler);
    }
  }
  return { isTarget, caughtTypes };
}
