import { OPCODES, PayloadTag } from "../dex/opcodes.ts";
import { AssemblyBlock, type AssemblyCatch, AssemblyInstruction, fitsSigned } from "./assembly.ts";
import { encode, putWord, selectEncoding, variantOf } from "./encodings.ts";
import type { OutputCode, OutputTry } from "./model.ts";

const MAX_TRY_UNITS = 0xffff;

/** Encodes blocks in the order given. A `goto` to the block that follows is dropped. */
export function assemble(blocks: readonly AssemblyBlock[], frame: { registers: number; ins: number }): OutputCode {
  dropNeedlessJumps(blocks);
  for (const block of blocks) block.instructions.forEach(selectEncoding);
  let layout = blocks;
  let codeUnits = assignAddresses(layout);
  for (let widened = widenBranches(layout); widened !== undefined; widened = widenBranches(layout)) {
    layout = widened;
    codeUnits = assignAddresses(layout);
  }
  return new Encoder(layout, codeUnits, frame).code;
}

/** Conditions come in adjacent pairs of opposites, the first of each at an even opcode. */
function invert(branch: AssemblyInstruction): void {
  branch.spec = variantOf(branch.spec, branch.spec.code & 1 ? -1 : 1);
}

function dropNeedlessJumps(blocks: readonly AssemblyBlock[]): void {
  // The blocks that start where the current one ends: the next one, and those reached through empty ones.
  const following = new Set<AssemblyBlock | undefined>();
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { instructions } = blocks[index];
    const last = instructions[instructions.length - 1];
    if (last?.spec === OPCODES.goto) {
      const branch = instructions.length > 1 ? instructions[instructions.length - 2] : undefined;
      if (following.has(last.target)) {
        instructions.pop();
      } else if (branch?.spec.flow === "branch" && following.has(branch.target)) {
        invert(branch);
        branch.target = instructions.pop()!.target;
      }
    }
    if (index === 0) break;
    if (instructions.length > 0) following.clear();
    following.add(blocks[index]);
  }
}

function assignAddresses(blocks: readonly AssemblyBlock[]): number {
  let address = 0;
  for (const block of blocks) {
    block.address = address;
    for (const { spec } of block.instructions) address += spec.units;
  }
  return address;
}

/** Lengthens the branches that cannot reach their targets. Returns the new layout, or undefined if all can. */
function widenBranches(blocks: readonly AssemblyBlock[]): AssemblyBlock[] | undefined {
  let changed = false;
  const layout: AssemblyBlock[] = [];
  for (const block of blocks) {
    layout.push(block);
    let address = block.address;
    for (let index = 0; index < block.instructions.length; index++) {
      const instruction = block.instructions[index];
      const { spec, target } = instruction;
      const offset = target === undefined ? 1 : target.address - address;
      address += spec.units;
      // Only goto/32 may branch to itself.
      if (spec.format === "30t" || (offset !== 0 && fitsSigned(offset, spec.format === "10t" ? 8 : 16))) continue;
      changed = true;
      if (spec.flow === "goto") {
        instruction.spec = OPCODES[offset !== 0 && fitsSigned(offset, 16) ? "goto/16" : "goto/32"];
        continue;
      }
      const rest = new AssemblyBlock();
      const jump = new AssemblyInstruction(OPCODES["goto/32"]);
      jump.target = target;
      rest.address = address;
      rest.instructions = block.instructions.splice(index + 1, Infinity, jump);
      invert(instruction);
      instruction.target = rest;
      layout.push(rest);
      break;
    }
  }
  return changed ? layout : undefined;
}

/** A table is faster than a search, so it is used up to twice the size. */
function isPacked(cases: readonly { key: number }[]): boolean {
  return cases[cases.length - 1].key - cases[0].key < 4 * cases.length;
}

function payloadUnits({ cases, arrayData }: AssemblyInstruction): number {
  if (arrayData !== undefined) return 4 + Math.ceil((arrayData.width * arrayData.elements.length) / 2);
  if (cases === undefined) return 0;
  return isPacked(cases) ? 4 + 2 * (cases[cases.length - 1].key - cases[0].key + 1) : 2 + 4 * cases.length;
}

const alignToWord = (address: number): number => address + (address & 1);

class Encoder {
  readonly code: OutputCode;
  private readonly resolvedCatches = new Map<readonly AssemblyCatch[], OutputTry["catches"]>();
  /** The try that the previous throwing instruction is in. */
  private openTry: OutputTry | undefined;

  constructor(blocks: readonly AssemblyBlock[], codeUnits: number, frame: { registers: number; ins: number }) {
    let size = codeUnits;
    for (const block of blocks) {
      for (const instruction of block.instructions) {
        if (instruction.spec.format === "31t") size = alignToWord(size) + payloadUnits(instruction);
      }
    }
    this.code = {
      registers: frame.registers,
      ins: frame.ins,
      outs: 0,
      units: new Uint16Array(size),
      instructionCount: 0,
      references: [],
      referenceAddresses: [],
      tries: [],
      lines: [],
    };

    let address = 0;
    let payloadAddress = codeUnits;
    for (const block of blocks) {
      for (const instruction of block.instructions) {
        let target = instruction.target?.address ?? address;
        if (instruction.spec.format === "31t") {
          target = alignToWord(payloadAddress);
          this.writePayload(instruction, address, target);
          payloadAddress = target + payloadUnits(instruction);
        }
        encode(this.code.units, address, instruction, target - address);
        this.describe(instruction, address);
        address += instruction.spec.units;
      }
    }
  }

  private describe(instruction: AssemblyInstruction, address: number): void {
    const { code } = this;
    const { spec, reference, protoReference, args, line } = instruction;
    code.instructionCount++;
    if (reference !== undefined) {
      code.references.push(reference);
      code.referenceAddresses.push(address + 1);
    }
    if (protoReference !== undefined) {
      code.references.push(protoReference);
      code.referenceAddresses.push(address + 3);
    }
    if (args !== undefined) code.outs = Math.max(code.outs, args.length);
    if (line !== 0 && (code.lines.length === 0 || line !== code.lines[code.lines.length - 1])) {
      code.lines.push(address, line);
    }
    if (spec.throws) this.cover(instruction.catches, address, address + spec.units);
  }

  private cover(symbolic: readonly AssemblyCatch[] | undefined, start: number, end: number): void {
    if (symbolic === undefined) {
      this.openTry = undefined;
      return;
    }
    const catches =
      this.resolvedCatches.get(symbolic) ?? symbolic.map(({ type, block }) => ({ type, address: block.address }));
    this.resolvedCatches.set(symbolic, catches);
    if (this.openTry?.catches === catches && end - this.openTry.start <= MAX_TRY_UNITS) {
      this.openTry.end = end;
    } else {
      this.openTry = { start, end, catches };
      this.code.tries.push(this.openTry);
    }
  }

  private writePayload(instruction: AssemblyInstruction, address: number, at: number): void {
    const { units } = this.code;
    const { cases, arrayData } = instruction;
    if (arrayData !== undefined) {
      units.set([PayloadTag.ArrayData, arrayData.width], at);
      putWord(units, at + 2, arrayData.elements.length);
      const View = { 1: Int8Array, 2: Int16Array, 4: Int32Array }[arrayData.width];
      const data = View?.from(arrayData.elements as number[]) ?? BigInt64Array.from(arrayData.elements as bigint[]);
      new Uint8Array(units.buffer).set(new Uint8Array(data.buffer), 2 * (at + 4));
    } else if (cases !== undefined && isPacked(cases)) {
      const first = cases[0].key;
      const size = cases[cases.length - 1].key - first + 1;
      instruction.spec = OPCODES["packed-switch"];
      units.set([PayloadTag.PackedSwitch, size], at);
      putWord(units, at + 2, first);
      for (let index = 0; index < size; index++) putWord(units, at + 4 + 2 * index, instruction.spec.units);
      for (const { key, target } of cases) putWord(units, at + 4 + 2 * (key - first), target.address - address);
    } else if (cases !== undefined) {
      units.set([PayloadTag.SparseSwitch, cases.length], at);
      cases.forEach(({ key, target }, index) => {
        putWord(units, at + 2 + 2 * index, key);
        putWord(units, at + 2 + 2 * (cases.length + index), target.address - address);
      });
    }
  }
}
