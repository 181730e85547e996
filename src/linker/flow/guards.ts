import type { Instruction } from "../../formats/dex/instructions.ts";
import { replaceInstructions, synthesise } from "./editing.ts";

/** A type that the verifier could not prove because a class was missing, and that is checked at run time instead. */
export interface Guard {
  /** Of the decoded instruction that relies on it. */
  readonly index: number;
  readonly register: number;
  readonly typeIndex: number;
}

/** Puts a check-cast before each guarded instruction. Null skips it, as the cast may name the missing class. */
export function insertGuards(instructions: Instruction[], guards: readonly Guard[]): Instruction[] {
  if (guards.length === 0) return instructions;
  const checks = new Map<number, Instruction[]>();
  for (const { index, register, typeIndex } of guards) {
    const { pc, handlers } = instructions[index];
    const cast = synthesise("check-cast", pc, register);
    cast.index = typeIndex;
    cast.handlers = handlers;
    checks.set(index, [...(checks.get(index) ?? []), synthesise("if-eqz", pc, register), cast]);
  }
  const guarded = replaceInstructions(instructions, (original, index) => [...(checks.get(index) ?? []), original]);
  guarded.forEach((instruction, index) => {
    if (instruction.operation === "if-eqz" && instruction.target < 0) instruction.target = index + 2;
  });
  return guarded;
}
