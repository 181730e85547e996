import { InputError } from "../errors.ts";
import type { Catch, CodeItem } from "./code-item.ts";
import { REBUILD_REMEDY, u16At, u32At } from "./cursor.ts";
import { type ArrayData, type Handler, Instruction, type SwitchCases } from "./instruction.ts";
import { OPCODES_BY_CODE, PayloadTag } from "./opcodes.ts";

export { type ArrayData, type Handler, Instruction, type SwitchCases };

/** Code that cannot be decoded or analysed. The verifier turns `fault` into a VerifyError. */
export class MalformedCodeError extends InputError {
  constructor(
    code: CodeItem,
    readonly pc: number,
    readonly fault: string,
  ) {
    const place = `pc 0x${pc.toString(16)} of the method at offset 0x${code.offset.toString(16)}`;
    super("dex-code", { problem: `${code.dex.name} has bad code at ${place}: ${fault}.`, remedy: REBUILD_REMEDY });
  }
}

/** Switches may share a table, so without a limit their cases could number the square of the method's size. */
const MAX_CASES = 1 << 20;

/** The instructions in pc order. Switch and array tables, and the nops that align them, are not in the list. */
export function decodeCode(code: CodeItem): Instruction[] {
  return new Decoder(code).decode();
}

class Decoder {
  private readonly bytes: Uint8Array;
  private readonly instructions: Instruction[] = [];
  /** Those whose `target` is still a pc. */
  private readonly unresolved: Instruction[] = [];
  /** At each pc, the index of its instruction, or the negated tag of its table. Other entries are holes. */
  private readonly starts: number[];
  private caseCount = 0;

  constructor(private readonly code: CodeItem) {
    this.bytes = code.dex.bytes;
    this.starts = new Array(code.unitCount);
  }

  decode(): Instruction[] {
    const { bytes, instructions, starts } = this;
    const { unitCount, unitsOffset, tryCount } = this.code;
    for (let pc = 0; pc < unitCount; ) {
      const at = unitsOffset + 2 * pc;
      if (bytes[at] === 0 && this.isTable(pc)) {
        pc = this.skipTable(pc);
        continue;
      }
      const spec = OPCODES_BY_CODE[bytes[at]] ?? this.fail(pc, `unused opcode 0x${bytes[at].toString(16)}`);
      if (pc + spec.units > unitCount) this.fail(pc, `${spec.name} runs past the end of the method`);
      const instruction = new Instruction(spec, pc);
      this.readOperands(instruction, at);
      starts[pc] = instructions.length;
      instructions.push(instruction);
      pc += spec.units;
    }
    if (starts[0] !== 0) this.fail(0, "the method does not start with an instruction");
    for (let i = 0; i < this.unresolved.length; i++) this.resolveTarget(this.unresolved[i]);
    if (tryCount > 0) this.attachHandlers();
    return instructions;
  }

  private fail(pc: number, fault: string): never {
    throw new MalformedCodeError(this.code, pc, fault);
  }

  private readOperands(instruction: Instruction, at: number): void {
    const { bytes } = this;
    const { spec } = instruction;
    const high = bytes[at + 1];
    const second = spec.units > 1 ? bytes[at + 2] | (bytes[at + 3] << 8) : 0;
    // Most frequent first: the cases are compared one by one.
    switch (spec.format) {
      case "35c":
      case "45cc": {
        const count = high >> 4;
        if (count > 5) this.fail(instruction.pc, `${spec.name} lists ${count} registers`);
        const packed = bytes[at + 4] | (bytes[at + 5] << 8) | ((high & 15) << 16);
        const args: number[] = [];
        for (let i = 0; i < count; i++) args.push((packed >> (4 * i)) & 15);
        instruction.args = args;
        instruction.index = second;
        if (spec.units === 4) instruction.protoIndex = u16At(bytes, at + 6);
        return;
      }
      case "11x":
        instruction.a = high;
        return;
      case "21c":
        instruction.a = high;
        instruction.index = second;
        return;
      case "22c":
        instruction.a = high & 15;
        instruction.b = high >> 4;
        instruction.index = second;
        return;
      case "12x":
        instruction.a = high & 15;
        instruction.b = spec.reads.length === 2 ? high & 15 : high >> 4;
        if (spec.reads.length === 2) instruction.c = high >> 4;
        return;
      case "11n":
        instruction.a = high & 15;
        instruction.literal = (high << 24) >> 28;
        return;
      case "10x":
        return;
      case "21t":
        instruction.a = high;
        this.aim(instruction, (second << 16) >> 16);
        return;
      case "22t":
        instruction.a = high & 15;
        instruction.b = high >> 4;
        this.aim(instruction, (second << 16) >> 16);
        return;
      case "10t":
        this.aim(instruction, (high << 24) >> 24);
        return;
      case "23x":
        instruction.a = high;
        instruction.b = second & 0xff;
        instruction.c = second >> 8;
        return;
      case "22b":
        instruction.a = high;
        instruction.b = second & 0xff;
        instruction.literal = (second << 16) >> 24;
        return;
      case "22x":
        instruction.a = high;
        instruction.b = second;
        return;
      case "21s":
        this.setConstant(instruction, high, (second << 16) >> 16);
        return;
      case "3rc":
      case "4rcc": {
        const first = u16At(bytes, at + 4);
        const args: number[] = [];
        for (let i = 0; i < high; i++) args.push(first + i);
        instruction.args = args;
        instruction.index = second;
        if (spec.units === 4) instruction.protoIndex = u16At(bytes, at + 6);
        return;
      }
      case "22s":
        instruction.a = high & 15;
        instruction.b = high >> 4;
        instruction.literal = (second << 16) >> 16;
        return;
      case "20t":
        this.aim(instruction, (second << 16) >> 16);
        return;
      case "31i":
        this.setConstant(instruction, high, u32At(bytes, at + 2) | 0);
        return;
      case "21h":
        instruction.a = high;
        if (spec.writes === "wide") instruction.literalHigh = second << 16;
        else instruction.literal = second << 16;
        return;
      case "31c":
        instruction.a = high;
        instruction.index = u32At(bytes, at + 2);
        return;
      case "31t":
        instruction.a = high;
        this.aim(instruction, u32At(bytes, at + 2) | 0);
        return;
      case "51l":
        instruction.a = high;
        instruction.literal = u32At(bytes, at + 2) | 0;
        instruction.literalHigh = u32At(bytes, at + 6) | 0;
        return;
      case "30t":
        this.aim(instruction, u32At(bytes, at + 2) | 0);
        return;
      case "32x":
        instruction.a = second;
        instruction.b = u16At(bytes, at + 4);
        return;
    }
  }

  private setConstant(instruction: Instruction, register: number, value: number): void {
    instruction.a = register;
    instruction.literal = value;
    if (instruction.spec.writes === "wide") instruction.literalHigh = value >> 31;
  }

  private aim(instruction: Instruction, distance: number): void {
    instruction.target = instruction.pc + distance;
    this.unresolved.push(instruction);
  }

  private unit(pc: number): number {
    return pc < this.code.unitCount ? u16At(this.bytes, this.code.unitsOffset + 2 * pc) : 0;
  }

  private int(pc: number): number {
    return this.unit(pc) | (this.unit(pc + 1) << 16);
  }

  /** Whether a table, or the nop that aligns one, is at `pc`. */
  private isTable(pc: number): boolean {
    const tag = this.unit(pc) === 0 && pc % 2 === 1 ? this.unit(pc + 1) : this.unit(pc);
    return tag === PayloadTag.PackedSwitch || tag === PayloadTag.SparseSwitch || tag === PayloadTag.ArrayData;
  }

  /** Returns the pc after the table. */
  private skipTable(paddedPc: number): number {
    const pc = this.unit(paddedPc) === 0 ? paddedPc + 1 : paddedPc;
    const tag = this.unit(pc);
    const size = this.unit(pc + 1);
    let end = pc + 4 + 2 * size;
    if (tag === PayloadTag.SparseSwitch) end = pc + 2 + 4 * size;
    if (tag === PayloadTag.ArrayData) end = pc + 4 + Math.ceil((size * (this.int(pc + 2) >>> 0)) / 2);
    if (end > this.code.unitCount) this.fail(pc, "a table runs past the end of the method");
    this.starts[pc] = -tag;
    return end;
  }

  private indexAt(targetPc: number, fromPc: number): number {
    const index = this.starts[targetPc];
    return index >= 0 ? index : this.fail(fromPc, `no instruction starts at the target pc ${targetPc}`);
  }

  private resolveTarget(instruction: Instruction): void {
    const { pc, spec, target } = instruction;
    if (spec.format !== "31t") {
      instruction.target = this.indexAt(target, pc);
      return;
    }
    let tag = PayloadTag.ArrayData;
    if (spec.flow === "switch") tag = spec.name === "packed-switch" ? PayloadTag.PackedSwitch : PayloadTag.SparseSwitch;
    if (this.starts[target] !== -tag || target % 2 !== 0) this.fail(pc, `${spec.name} does not point at its table`);
    instruction.target = -1;
    if (tag === PayloadTag.ArrayData) instruction.arrayData = this.readArrayData(target);
    else instruction.cases = this.readCases(target, tag === PayloadTag.PackedSwitch, pc);
  }

  private readArrayData(tablePc: number): ArrayData {
    const width = this.unit(tablePc + 1);
    if (width !== 1 && width !== 2 && width !== 4 && width !== 8)
      this.fail(tablePc, `array elements of ${width} bytes`);
    const count = this.int(tablePc + 2);
    const start = this.code.unitsOffset + 2 * (tablePc + 4);
    return { width, count, bytes: this.bytes.subarray(start, start + width * count) };
  }

  private readCases(tablePc: number, isPacked: boolean, switchPc: number): SwitchCases {
    const size = this.unit(tablePc + 1);
    this.caseCount += size;
    if (this.caseCount > MAX_CASES) this.fail(switchPc, `the method has more than ${MAX_CASES} switch cases`);
    const targetsPc = isPacked ? tablePc + 4 : tablePc + 2 + 2 * size;
    const keys: number[] = [];
    const targets: number[] = [];
    for (let i = 0; i < size; i++) {
      const key = isPacked ? (this.int(tablePc + 2) + i) | 0 : this.int(tablePc + 2 + 2 * i);
      if (i > 0 && key <= keys[i - 1]) this.fail(switchPc, "the switch's keys do not ascend");
      keys.push(key);
      targets.push(this.indexAt(switchPc + this.int(targetsPc + 2 * i), switchPc));
    }
    return { keys, targets };
  }

  private attachHandlers(): void {
    const { instructions } = this;
    const lists = new Map<readonly Catch[], Handler[]>();
    let next = 0;
    for (const { startPc, endPc, catches } of this.code.tries()) {
      let handlers = lists.get(catches);
      if (handlers === undefined) {
        handlers = catches.map(({ typeIndex, pc }) => ({ typeIndex, target: this.indexAt(pc, startPc) }));
        lists.set(catches, handlers);
      }
      for (; next < instructions.length && instructions[next].pc < endPc; next++) {
        const instruction = instructions[next];
        if (instruction.pc >= startPc && instruction.spec.throws) instruction.handlers = handlers;
      }
    }
  }
}
