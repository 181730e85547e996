// Gives each virtual register a place in the frame: scratch registers, then variables and temporaries, then the
// outgoing arguments, then the parameters. Most opcodes reach only the first 16 registers, so in a larger frame
// the most used variables come first, parameters among them.

import type { OpcodeSpec } from "../../formats/dex/opcodes.ts";
import { type AssemblyBlock, NO_REGISTER } from "../../formats/dex-writer/assembly.ts";
import { endSlotOf, isMove, Kind, kindOf, Space, slotOf, spaceOf, type VirtualRegister, wordsOf } from "./registers.ts";

export const LOW_REGISTERS = 16;
export const BYTE_REGISTERS = 256;
const LOOP_WEIGHT = 8;
const MAX_LOOP_DEPTH = 5;

/** An int and a reference in the same slot are one variable. */
const variableOf = (register: VirtualRegister): VirtualRegister => register & ~Kind.Reference;
const wordKey = (register: VirtualRegister, word: number): number => (slotOf(register) + word) * 4 + spaceOf(register);

/** How much each variable gains from a low register. */
export class RegisterUsage {
  readonly weights = new Map<VirtualRegister, number>();
  outgoingWords = 0;

  constructor(blocks: readonly AssemblyBlock[]) {
    const depthSteps = loopDepthSteps(blocks);
    let depth = 0;
    blocks.forEach((block, index) => {
      depth += depthSteps[index];
      const frequency = LOOP_WEIGHT ** Math.min(depth, MAX_LOOP_DEPTH);
      for (const { spec, a, b, c, args } of block.instructions) {
        // Where a high register costs only a longer encoding, the use just breaks ties.
        const weight = frequency * (needsLowRegisters(spec) || (args !== undefined && args.length > 1) ? 1 : 1 / 64);
        this.note(a, weight);
        this.note(b, weight);
        this.note(c, weight);
        if (args !== undefined) for (const arg of args) this.note(arg, weight);
      }
    });
  }

  private note(register: VirtualRegister, weight: number): void {
    if (register === NO_REGISTER) return;
    if (spaceOf(register) === Space.Outgoing) this.outgoingWords = Math.max(this.outgoingWords, endSlotOf(register));
    else this.weights.set(variableOf(register), (this.weights.get(variableOf(register)) ?? 0) + weight);
  }
}

export function needsLowRegisters(spec: OpcodeSpec): boolean {
  const { format } = spec;
  return format === "22c" || format === "22t" || format === "22s" || (format === "12x" && !isMove(spec));
}

/** By block: how the loop depth differs from the previous block's. A loop is the span of a backward branch. */
function loopDepthSteps(blocks: readonly AssemblyBlock[]): Int32Array {
  const steps = new Int32Array(blocks.length + 1);
  const positions = new Map<AssemblyBlock | undefined, number>();
  const loopEnds = new Map<number, number>();
  blocks.forEach((block, index) => {
    positions.set(block, index);
    for (const { target } of block.instructions) {
      const header = target && positions.get(target);
      if (header !== undefined) loopEnds.set(header, index);
    }
  });
  for (const [header, end] of loopEnds) {
    steps[header]++;
    steps[end + 1]--;
  }
  return steps;
}

export class FrameLayout {
  /** The parameters that the code uses from a lower register, and that must be copied there on entry. */
  readonly lowered: VirtualRegister[] = [];
  readonly ins: number;
  readonly registers: number;
  /** Apart from the outgoing registers, which may already hold another call's arguments. */
  readonly firstSpareRange: number;
  readonly firstParameter: number;
  private readonly places = new Map<VirtualRegister, number>();
  /** Variables whose slots overlap are never live together, so they may share the register of that slot. */
  private readonly words = new Map<number, number>();
  private readonly firstOutgoing: number;
  private nextFree: number;

  /** `reserved` is undefined for the plain layout, which keeps the order of the slots and lowers no parameter. */
  constructor(usage: RegisterUsage, parameters: readonly VirtualRegister[], reserved?: Reserved) {
    const { weights } = usage;
    const parameterVariables = new Map(parameters.map((parameter) => [variableOf(parameter), parameter]));
    const variables = [...weights.keys()].sort(
      reserved === undefined
        ? (left, right) => spaceOf(right) - spaceOf(left) || left - right
        : (left, right) => weights.get(right)! - weights.get(left)!,
    );
    this.nextFree = reserved?.scratchWords ?? 0;
    for (const variable of variables) {
      const parameter = parameterVariables.get(variable);
      if (parameter !== undefined) {
        const fits = this.nextFree + wordsOf(kindOf(variable)) <= LOW_REGISTERS;
        if (reserved === undefined || !fits || weights.get(variable)! < 1) continue;
        this.lowered.push(parameter);
      }
      this.places.set(variable, this.allocate(variable));
    }
    this.ins = parameters.length === 0 ? 0 : endSlotOf(parameters[parameters.length - 1]);
    this.firstOutgoing = this.nextFree;
    this.firstSpareRange = this.firstOutgoing + usage.outgoingWords;
    this.firstParameter = this.firstSpareRange + (reserved?.rangeWords ?? 0);
    this.registers = this.firstParameter + this.ins;
  }

  placeOf(register: VirtualRegister): number {
    if (register === NO_REGISTER) return NO_REGISTER;
    if (spaceOf(register) === Space.Outgoing) return this.firstOutgoing + slotOf(register);
    return this.places.get(variableOf(register)) ?? this.firstParameter + slotOf(register);
  }

  /** The registers that hold no local variable or parameter, in ascending order. */
  temporaries(): number[] {
    const isVariable = new Uint8Array(this.firstParameter);
    for (const [variable, place] of this.places) {
      if (spaceOf(variable) === Space.Local) isVariable.fill(1, place, place + wordsOf(kindOf(variable)));
    }
    return [...isVariable.keys()].filter((register) => isVariable[register] === 0);
  }

  private allocate(variable: VirtualRegister): number {
    const words = wordsOf(kindOf(variable));
    const low = this.words.get(wordKey(variable, 0));
    const high = words === 2 ? this.words.get(wordKey(variable, 1)) : undefined;
    if (low !== undefined && (words === 1 || high === low + 1)) return low;

    const extendsLast = low === this.nextFree - 1 && high === undefined;
    const place = extendsLast ? this.nextFree - 1 : this.nextFree;
    this.nextFree = place + words;
    if (low === undefined) this.words.set(wordKey(variable, 0), place);
    if (words === 2 && high === undefined) this.words.set(wordKey(variable, 1), place + 1);
    return place;
  }
}

/** Registers set aside for operands that are out of an instruction's reach. */
export interface Reserved {
  scratchWords: number;
  rangeWords: number;
}
