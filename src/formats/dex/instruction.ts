import type { OpcodeSpec, Operation } from "./opcodes.ts";

export interface Handler {
  /** -1 catches everything. */
  readonly typeIndex: number;
  readonly target: number;
}

export interface SwitchCases {
  /** In ascending order. */
  readonly keys: readonly number[];
  readonly targets: readonly number[];
}

export interface ArrayData {
  /** Bytes in each element. */
  readonly width: number;
  readonly count: number;
  /** Little-endian; a view of the file. */
  readonly bytes: Uint8Array;
}

const NONE: readonly never[] = [];

/**
 * An instruction with its encoding folded away: /2addr has `b` equal to `a`, /lit has `c` of -1 and a `literal`, and
 * /high16 is already shifted. Every target is an index into the method's list of instructions, never a pc.
 */
export class Instruction {
  readonly operation: Operation;
  /** Registers in assembly order; -1 where there is none. */
  a = -1;
  b = -1;
  c = -1;
  /** The constant, or the low half of a wide one. */
  literal = 0;
  literalHigh = 0;
  /** Into the pool that `spec.pool` names. */
  index = -1;
  /** The call's type, for invoke-polymorphic. */
  protoIndex = -1;
  /** Every register of a call or a filled-new-array, so two for each long or double. */
  args: readonly number[] = NONE;
  target = -1;
  cases: SwitchCases | undefined = undefined;
  arrayData: ArrayData | undefined = undefined;
  /** In the order in which they are tried; empty unless `spec.throws`. Instructions share equal lists. */
  handlers: readonly Handler[] = NONE;

  constructor(
    readonly spec: OpcodeSpec,
    readonly pc: number,
  ) {
    this.operation = spec.operation;
  }
}
