// Replaces virtual registers by real ones, with moves wherever an encoding cannot reach a register.

import { OPCODES } from "../../formats/dex/opcodes.ts";
import {
  AssemblyBlock,
  AssemblyInstruction,
  fitsArgumentList,
  NO_REGISTER,
} from "../../formats/dex-writer/assembly.ts";
import { tooLarge } from "../code-error.ts";
import {
  BYTE_REGISTERS,
  FrameLayout,
  LOW_REGISTERS,
  needsLowRegisters,
  RegisterUsage,
  type Reserved,
} from "./frame-layout.ts";
import { isMove, Kind, kindOf, newMove, slotOf, type VirtualRegister, wordsOf } from "./registers.ts";

const MAX_REGISTERS = 0xffff;

/** `isReassigned` tells whether the code stores to a parameter. May add a block at the front. */
export function allocateRegisters(
  blocks: AssemblyBlock[],
  parameters: readonly VirtualRegister[],
  isReassigned: (parameter: VirtualRegister) => boolean,
): FrameLayout {
  const usage = new RegisterUsage(blocks);
  const plain = new FrameLayout(usage, parameters);
  let layout = plain;
  let reserved: Reserved = { scratchWords: 0, rangeWords: 0 };
  // Reserving registers pushes others out of reach, which may call for reserving more.
  for (let needs = needsOf(blocks, layout); exceeds(needs, reserved); needs = needsOf(blocks, layout)) {
    const isFirstAttempt = layout === plain && plain.registers > LOW_REGISTERS;
    if (!isFirstAttempt) {
      reserved = {
        scratchWords: Math.max(needs.scratchWords, reserved.scratchWords),
        rangeWords: Math.max(needs.rangeWords, reserved.rangeWords),
      };
    }
    layout = new FrameLayout(usage, parameters, reserved);
  }
  if (layout.registers > MAX_REGISTERS)
    tooLarge(`it needs ${layout.registers} registers, and dex has ${MAX_REGISTERS}`);

  for (const block of blocks) {
    const placed: AssemblyInstruction[] = [];
    for (const instruction of block.instructions) {
      if (layout.registers <= LOW_REGISTERS && !instruction.args) placeInReach(instruction, layout, placed);
      else place(instruction, layout, placed);
    }
    block.instructions = placed;
  }
  if (layout.lowered.length > 0) blocks.unshift(lowerParameters(layout, isReassigned));
  return layout;
}

function exceeds(needs: Reserved, reserved: Reserved): boolean {
  return needs.scratchWords > reserved.scratchWords || needs.rangeWords > reserved.rangeWords;
}

function lowerParameters(layout: FrameLayout, isReassigned: (parameter: VirtualRegister) => boolean): AssemblyBlock {
  const prologue = new AssemblyBlock();
  for (const parameter of layout.lowered) {
    const home = layout.firstParameter + slotOf(parameter);
    prologue.instructions.push(newMove(kindOf(parameter), layout.placeOf(parameter), home));
    // Otherwise the original would keep its object alive after the code has let go of it.
    if (kindOf(parameter) === Kind.Reference && isReassigned(parameter) && home < BYTE_REGISTERS) {
      prologue.instructions.push(new AssemblyInstruction(OPCODES.const, home));
    }
  }
  return prologue;
}

function reachOf({ spec }: AssemblyInstruction): number {
  return needsLowRegisters(spec) ? LOW_REGISTERS : isMove(spec) ? MAX_REGISTERS : BYTE_REGISTERS;
}

function argumentWords(args: readonly VirtualRegister[], layout: FrameLayout): number[] {
  const words: number[] = [];
  for (const arg of args) {
    const place = layout.placeOf(arg);
    words.push(place);
    if (kindOf(arg) === Kind.Wide) words.push(place + 1);
  }
  return words;
}

function isCallable(words: readonly number[]): boolean {
  return fitsArgumentList(words) || words.every((word, index) => word === words[0] + index);
}

/** The scratch registers it takes to list a call's arguments, or Infinity if a range serves better. */
function scratchForCall(args: readonly VirtualRegister[], layout: FrameLayout): number {
  let words = 0;
  let high = 0;
  for (const arg of args) {
    const width = wordsOf(kindOf(arg));
    words += width;
    if (layout.placeOf(arg) + width > LOW_REGISTERS) high += width;
  }
  return words <= 5 && high <= 2 ? high : Infinity;
}

function needsOf(blocks: readonly AssemblyBlock[], layout: FrameLayout): Reserved {
  const needs = { scratchWords: 0, rangeWords: 0 };
  for (const block of blocks) {
    for (const instruction of block.instructions) {
      const { spec, a, b, c, args } = instruction;
      let scratch = 0;
      if (args !== undefined) {
        if (args.length <= 2 && layout.registers <= LOW_REGISTERS) continue;
        const words = argumentWords(args, layout);
        if (isCallable(words)) continue;
        scratch = scratchForCall(args, layout);
        if (scratch === Infinity) {
          needs.rangeWords = Math.max(needs.rangeWords, words.length);
          continue;
        }
      } else if (layout.registers > LOW_REGISTERS) {
        const reach = reachOf(instruction);
        const [first, second, third] = [a, b, c].map((r) => (layout.placeOf(r) >= reach ? wordsOf(kindOf(r)) : 0));
        scratch = spec.writes === undefined ? first + second + third : Math.max(first, second + third);
      }
      needs.scratchWords = Math.max(needs.scratchWords, scratch);
    }
  }
  return needs;
}

function placeInReach(instruction: AssemblyInstruction, layout: FrameLayout, out: AssemblyInstruction[]): void {
  instruction.a = layout.placeOf(instruction.a);
  instruction.b = layout.placeOf(instruction.b);
  instruction.c = layout.placeOf(instruction.c);
  if (instruction.a !== instruction.b || !isMove(instruction.spec)) out.push(instruction);
}

function place(instruction: AssemblyInstruction, layout: FrameLayout, out: AssemblyInstruction[]): void {
  const { spec, a, b, c, args } = instruction;
  const move = (register: VirtualRegister, to: number, from: number): void => {
    if (to === from) return;
    out.push(newMove(kindOf(register), to, from));
    out[out.length - 1].line = instruction.line;
  };
  let nextFree = 0;
  const read = (register: VirtualRegister, reach: number): number => {
    const home = layout.placeOf(register);
    if (home < reach) return home;
    move(register, nextFree, home);
    nextFree += wordsOf(kindOf(register));
    return nextFree - wordsOf(kindOf(register));
  };

  if (args !== undefined) {
    instruction.args = argumentWords(args, layout);
    if (!isCallable(instruction.args)) {
      const usesRange = scratchForCall(args, layout) === Infinity;
      if (usesRange) nextFree = layout.firstSpareRange;
      instruction.args = args.flatMap((arg) => {
        const first = read(arg, usesRange ? 0 : LOW_REGISTERS + 1 - wordsOf(kindOf(arg)));
        return kindOf(arg) === Kind.Wide ? [first, first + 1] : [first];
      });
    }
    out.push(instruction);
    return;
  }

  const reach = reachOf(instruction);
  const home = layout.placeOf(a);
  instruction.a = spec.writes === undefined ? read(a, reach) : home < reach ? home : 0;
  instruction.b = read(b, reach);
  instruction.c = read(c, reach);
  if (!isMove(spec) || instruction.a !== instruction.b) out.push(instruction);
  // A cast changes the type of its register, so that too must go back.
  if (a !== NO_REGISTER && (spec.writes !== undefined || spec === OPCODES["check-cast"])) move(a, home, instruction.a);
}
