import { ClassInput } from "./class-input.ts";
import type { ConstantPool } from "./constant-pool.ts";
import { descriptorOf } from "./descriptors.ts";
import { doubleBits, floatBits } from "./float-bits.ts";
import { Op } from "./jvm-opcodes.ts";
import { type Code, type Constant, Instruction, type Label, type LocalVariable, newLabel } from "./model.ts";

/** The encodings that `Op` folds away. */
const enum Encoded {
  IconstM1 = 2,
  Lconst0 = 9,
  Fconst0 = 11,
  Dconst0 = 14,
  Bipush = 16,
  Sipush = 17,
  LdcW = 19,
  Ldc2W = 20,
  Iload0 = 26,
  Istore0 = 59,
  Tableswitch = 170,
  Anewarray = 189,
  Newarray = 188,
  Wide = 196,
  GotoW = 200,
  JsrW = 201,
}

const FIRST_ARRAY_TYPE = 4;
const ARRAY_TYPES = ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"];

function implicitConstant(opcode: number): Constant {
  if (opcode < Encoded.Lconst0) return { kind: "int", value: opcode - Encoded.IconstM1 - 1 };
  if (opcode < Encoded.Fconst0) return { kind: "long", value: BigInt(opcode - Encoded.Lconst0) };
  if (opcode < Encoded.Dconst0) return { kind: "float", bits: floatBits(opcode - Encoded.Fconst0) };
  return { kind: "double", bits: doubleBits(opcode - Encoded.Dconst0) };
}

function namesLocal(opcode: number): boolean {
  return (
    (opcode >= Op.Iload && opcode <= Op.Aload) || (opcode >= Op.Istore && opcode <= Op.Astore) || opcode === Op.Ret
  );
}

/** Decodes the body of a `Code` attribute. */
export function readCode(attribute: ClassInput, pool: ConstantPool): Code {
  attribute.skip(4);
  const length = attribute.s4();
  if (length <= 0 || length > 0xffff) attribute.fail(`a method has ${length >>> 0} bytes of code`);
  const decoder = new CodeDecoder(attribute.take(length), pool);
  const handlers = attribute.list(() => ({
    start: decoder.labelAt(attribute.u2()),
    end: decoder.labelAt(attribute.u2()),
    handler: decoder.labelAt(attribute.u2()),
    type: pool.optionalClassName(attribute.u2()),
  }));
  const variableTables: ClassInput[] = [];
  for (let count = attribute.u2(); count > 0; count--) {
    const name = pool.utf8(attribute.u2());
    const body = attribute.take(attribute.s4());
    if (name === "LineNumberTable") body.list(() => decoder.setLine(body.u2(), body.u2()));
    else if (name === "LocalVariableTable") variableTables.push(body);
  }
  const instructions = decoder.finish();
  const readVariables = (): LocalVariable[] => variableTables.flatMap((table) => decoder.variables(table));
  return { instructions, handlers, readVariables: variableTables.length > 0 ? readVariables : undefined };
}

class CodeDecoder {
  private readonly start: number;
  private readonly byOffset: (Instruction | undefined)[];
  private readonly labels: (Label | undefined)[];

  constructor(
    private readonly input: ClassInput,
    private readonly pool: ConstantPool,
  ) {
    this.start = input.position;
    this.byOffset = new Array(input.end - input.position);
    this.labels = new Array(input.end - input.position + 1);
    while (input.position < input.end) {
      const offset = input.position - this.start;
      this.byOffset[offset] = this.decode(offset);
    }
  }

  labelAt(offset: number): Label {
    if (offset < 0 || offset >= this.labels.length) this.input.fail("a branch or handler lies outside its method");
    this.labels[offset] ??= newLabel();
    return this.labels[offset];
  }

  setLine(offset: number, line: number): void {
    const instruction = this.byOffset[offset];
    if (instruction !== undefined) instruction.line = line;
  }

  /** Every instruction gets its line, so that a rewrite which drops one does not lose it. */
  finish(): Instruction[] {
    const instructions: Instruction[] = [];
    let line = 0;
    for (let offset = 0; offset < this.labels.length; offset++) {
      const label = this.labels[offset];
      const instruction = offset < this.byOffset.length ? this.byOffset[offset] : undefined;
      if (label !== undefined) instructions.push(label);
      if (instruction !== undefined) {
        line = instruction.line ||= line;
        instructions.push(instruction);
      } else if (label !== undefined && offset < this.byOffset.length) {
        this.input.fail("a branch or handler points into the middle of an instruction");
      }
    }
    return instructions;
  }

  variables({ name, bytes, position, end }: ClassInput): LocalVariable[] {
    const { pool, labels, byOffset } = this;
    // By offset: how many items `finish` lists before that offset's.
    const indices = [0];
    for (let at = 0; at < labels.length; at++)
      indices.push(indices[at] + (labels[at] ? 1 : 0) + (byOffset[at] ? 1 : 0));
    const indexAt = (offset: number): number => indices[Math.min(offset, labels.length)];
    const table = new ClassInput(name, bytes, position, end);
    return table.list(() => {
      const offset = table.u2();
      const scope = { start: indexAt(offset), end: indexAt(offset + table.u2()) };
      return { ...scope, name: pool.utf8(table.u2()), type: pool.utf8(table.u2()), slot: table.u2() };
    });
  }

  private decode(offset: number): Instruction {
    const { input, pool } = this;
    let opcode = input.u1();
    const wide = opcode === Encoded.Wide;
    if (wide) opcode = input.u1();
    const result = new Instruction(opcode);

    if (namesLocal(opcode) || opcode === Op.Iinc) {
      result.local = wide ? input.u2() : input.u1();
      if (opcode === Op.Iinc) result.count = wide ? input.s2() : input.s1();
    } else if (wide || opcode > Encoded.JsrW) {
      input.fail(`the code has the unknown opcode ${opcode}`);
    } else if (opcode >= Encoded.IconstM1 && opcode <= Encoded.Ldc2W) {
      result.op = Op.Ldc;
      result.constant = this.constant(opcode);
    } else if (opcode >= Encoded.Iload0 && opcode < Op.Iaload) {
      result.op = Op.Iload + ((opcode - Encoded.Iload0) >> 2);
      result.local = (opcode - Encoded.Iload0) & 3;
    } else if (opcode >= Encoded.Istore0 && opcode < Op.Iastore) {
      result.op = Op.Istore + ((opcode - Encoded.Istore0) >> 2);
      result.local = (opcode - Encoded.Istore0) & 3;
    } else if ((opcode >= Op.Ifeq && opcode <= Op.Jsr) || opcode === Op.Ifnull || opcode === Op.Ifnonnull) {
      result.target = this.labelAt(offset + input.s2());
    } else if (opcode >= Encoded.GotoW) {
      result.op = opcode === Encoded.GotoW ? Op.Goto : Op.Jsr;
      result.target = this.labelAt(offset + input.s4());
    } else if (opcode === Encoded.Tableswitch || opcode === Op.Switch) {
      this.decodeSwitch(result, offset, opcode === Encoded.Tableswitch);
    } else if (opcode >= Op.Getstatic && opcode <= Op.Invokeinterface) {
      result.member = pool.member(input.u2(), opcode <= Op.Putfield ? "field" : "method");
      if (opcode === Op.Invokeinterface) input.skip(2);
    } else if (opcode === Op.Invokedynamic) {
      result.site = pool.callSite(input.u2());
      input.skip(2);
    } else if (opcode === Encoded.Newarray) {
      result.op = Op.Newarray;
      result.type = ARRAY_TYPES[input.u1() - FIRST_ARRAY_TYPE] ?? input.fail("newarray has an unknown element type");
    } else if (opcode === Encoded.Anewarray) {
      result.type = `[${descriptorOf(pool.className(input.u2()))}`;
    } else if (opcode === Op.New || opcode === Op.Checkcast || opcode === Op.Instanceof) {
      result.type = pool.className(input.u2());
    } else if (opcode === Op.Multianewarray) {
      result.type = pool.className(input.u2());
      result.count = input.u1();
      if (result.count === 0 || !result.type.startsWith("[".repeat(result.count))) {
        input.fail(`${result.type} cannot be created with ${result.count} dimensions`);
      }
    }
    return result;
  }

  private constant(opcode: number): Constant {
    if (opcode < Encoded.Bipush) return implicitConstant(opcode);
    if (opcode === Encoded.Bipush) return { kind: "int", value: this.input.s1() };
    if (opcode === Encoded.Sipush) return { kind: "int", value: this.input.s2() };
    return this.pool.constant(opcode >= Encoded.LdcW ? this.input.u2() : this.input.u1());
  }

  private decodeSwitch(result: Instruction, offset: number, isTable: boolean): void {
    const { input } = this;
    input.skip(3 - (offset & 3));
    result.op = Op.Switch;
    result.target = this.labelAt(offset + input.s4());
    let nextKey = isTable ? input.s4() : 0;
    const count = isTable ? input.s4() - nextKey + 1 : input.s4();
    const cases = input.list(
      () => ({ key: isTable ? nextKey++ : input.s4(), target: this.labelAt(offset + input.s4()) }),
      count,
    );
    if (count < 0 || cases.some(({ key }, index) => index > 0 && key <= cases[index - 1].key)) {
      input.fail("a switch's keys are out of order");
    }
    result.cases = cases;
  }
}
