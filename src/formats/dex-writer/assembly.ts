// Register code before encoding: branches name blocks, and operands name pool entries.

import type { OpcodeSpec } from "../dex/opcodes.ts";
import type { PoolReference } from "./model.ts";

export const NO_REGISTER = -1;

export class AssemblyBlock {
  instructions: AssemblyInstruction[] = [];
  /** Set by the assembler. */
  address = 0;
}

export interface AssemblyCatch {
  readonly type: string | undefined;
  readonly block: AssemblyBlock;
}

/**
 * `spec` is the plain form of the operation ("move", "const", "const-wide", "add-int", "invoke-static", "goto",
 * "sparse-switch"), or a `/lit` form. The assembler picks the shortest encoding, and the registers must fit one.
 */
export class AssemblyInstruction {
  /** One register for each word. */
  args: number[] | undefined = undefined;
  literal: number | bigint = 0;
  reference: PoolReference | undefined = undefined;
  /** The call's own prototype, for `invoke-polymorphic`. */
  protoReference: PoolReference | undefined = undefined;
  target: AssemblyBlock | undefined = undefined;
  /** In ascending order of key. */
  cases: { key: number; target: AssemblyBlock }[] | undefined = undefined;
  arrayData: { width: number; elements: (number | bigint)[] } | undefined = undefined;
  /** Where an exception goes. Instructions with the same catches should share the array. */
  catches: readonly AssemblyCatch[] | undefined = undefined;
  /** 0 if unknown. */
  line = 0;

  constructor(
    public spec: OpcodeSpec,
    public a = NO_REGISTER,
    public b = NO_REGISTER,
    public c = NO_REGISTER,
  ) {}
}

export function fitsSigned(value: number, bits: number): boolean {
  return value >= -(1 << (bits - 1)) && value < 1 << (bits - 1);
}

/** Whether a call can list these registers, and so needs no range. */
export function fitsArgumentList(args: readonly number[]): boolean {
  return args.length <= 5 && args.every((register) => register < 16);
}
