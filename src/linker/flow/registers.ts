import type { Instruction } from "../../formats/dex/instructions.ts";
import { isWide } from "../../formats/dex/opcodes.ts";

/** How many registers the instruction writes, starting at `a`: 0, 1 or 2. */
export function writtenCount({ spec }: Instruction): number {
  if (spec.writes === undefined) return 0;
  return isWide(spec.writes) ? 2 : 1;
}

/** The register that `spec.reads[position]` describes. */
export function operandRegister(instruction: Instruction, position: number): number {
  const slot = instruction.spec.writes === undefined ? position : position + 1;
  if (slot === 0) return instruction.a;
  return slot === 1 ? instruction.b : instruction.c;
}

/** Visits every register read, with both halves of a wide value. */
export function forEachRead(instruction: Instruction, visit: (register: number) => void): void {
  const { reads } = instruction.spec;
  for (let position = 0; position < reads.length; position++) {
    const register = operandRegister(instruction, position);
    visit(register);
    if (isWide(reads[position])) visit(register + 1);
  }
  for (let i = 0; i < instruction.args.length; i++) visit(instruction.args[i]);
}
