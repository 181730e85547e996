// Well-typed stack code that no compiler would write: values stay on the stack across branches, loops and stores,
// slots change type, and every shuffle occurs.
import { CodeBuilder } from "../../src/formats/classfile/code-builder.ts";
import { methodDescriptor, slotsOf } from "../../src/formats/classfile/descriptors.ts";
import { Op } from "../../src/formats/classfile/jvm-opcodes.ts";
import { newLabel } from "../../src/formats/classfile/model.ts";
import { Choices } from "../differential/choices.ts";

export const OBJECT = "Ljava/lang/Object;";
const TYPES = ["I", "I", "J", OBJECT];
const INTS = [0, 0, 1, -1, 7, -8, 127, -128, 128, 32767, -32768, 32768, 0x10000, -0x80000000, 0x12345678];
const LONGS = [0n, -1n, 3n, 40000n, 1n << 31n, 1n << 48n, -(1n << 63n), 0x123456789abcdefn];
const INT_OPERATIONS = [Op.Iadd, Op.Isub, Op.Imul, Op.Idiv, Op.Irem, Op.Ishl, Op.Ishr, Op.Iand, Op.Ior, Op.Ixor];
const MAX_NESTING = 3;

/** What each shuffle does, as in the specification: slots before, and which of them are there after. */
export const SHUFFLES = new Map<Op, { slots: number; after: number[] }>([
  [Op.Pop, { slots: 1, after: [] }],
  [Op.Pop2, { slots: 2, after: [] }],
  [Op.Dup, { slots: 1, after: [0, 0] }],
  [Op.DupX1, { slots: 2, after: [1, 0, 1] }],
  [Op.DupX2, { slots: 3, after: [2, 0, 1, 2] }],
  [Op.Dup2, { slots: 2, after: [0, 1, 0, 1] }],
  [Op.Dup2X1, { slots: 3, after: [1, 2, 0, 1, 2] }],
  [Op.Dup2X2, { slots: 4, after: [2, 3, 0, 1, 2, 3] }],
  [Op.Swap, { slots: 2, after: [1, 0] }],
]);

export function applyShuffle<T>(slots: T[], op: Op): void {
  const { slots: count, after } = SHUFFLES.get(op)!;
  const taken = slots.splice(-count);
  slots.push(...after.map((index) => taken[index]));
}

export class RandomMethod {
  readonly code = new CodeBuilder();
  readonly parameters: string[];
  private readonly choices: Choices;
  private stack: string[] = [];
  private locals: (string | undefined)[] = [];
  /** Inside a loop, a try or a subroutine, locals keep their types. */
  private frozen = 0;

  constructor(
    seed: number,
    private readonly slotCount: number,
  ) {
    this.choices = new Choices(seed);
    this.parameters = Array.from({ length: this.choices.between(0, 5) }, () => this.choices.pick(TYPES));
    for (const type of this.parameters) this.locals.push(...(type === "J" ? [type, undefined] : [type]));
    while (this.locals.length < slotCount - 1) this.store(this.locals.length, this.push(this.choices.pick(TYPES)));
    this.steps(60, 0);
    this.locals.forEach((type, slot) => {
      if (type !== undefined && !this.choices.oneIn(8))
        this.code.load(type, slot).member(Op.Invokestatic, "T", "f", `(${type})V`);
    });
    while (this.stack.length > 0) this.call(1, "V");
    this.code.return("V");
  }

  private push(type: string): string {
    const { code, choices } = this;
    const slots = this.locals.flatMap((held, slot) => (held === type ? [slot] : []));
    const form = choices.between(0, 5);
    if (form < 3 && slots.length > 0) code.load(type, choices.pick(slots));
    else if (form === 3) code.member(Op.Invokestatic, "T", "f", `()${type}`);
    else if (type === "I") code.int(choices.pick(INTS));
    else if (type === "J") code.constant({ kind: "long", value: choices.pick(LONGS) });
    else code.op(Op.AconstNull);
    this.stack.push(type);
    return type;
  }

  /** Makes the top of the stack have these types, and takes them off the model. */
  private take(...types: string[]): void {
    let present = types.length;
    while (present > 0 && this.stack.slice(-present).join() !== types.slice(0, present).join()) present--;
    for (const type of types.slice(present)) this.push(type);
    this.stack.length -= types.length;
  }

  private operate(op: Op, operands: string[], result: string): void {
    this.take(...operands);
    this.code.op(op);
    this.stack.push(result);
  }

  private call(count: number, result: string): void {
    const parameters = this.stack.splice(Math.max(0, this.stack.length - count));
    this.code.member(Op.Invokestatic, "T", "f", methodDescriptor(parameters, result));
    if (result !== "V") this.stack.push(result);
  }

  private store(slot: number, type: string): void {
    this.take(type);
    this.code.store(type, slot);
    if (this.locals[slot - 1] === "J") this.locals[slot - 1] = undefined;
    if (type === "J") this.locals[slot + 1] = undefined;
    this.locals[slot] = type;
  }

  private conform(types: readonly string[]): void {
    while (this.stack.some((type, index) => type !== types[index])) this.call(1, "V");
    while (this.stack.length < types.length) this.push(types[this.stack.length]);
  }

  private steps(count: number, depth: number): void {
    for (let left = count; left > 0; left--) {
      if (depth < MAX_NESTING && this.choices.oneIn(10)) this.control(depth + 1);
      else this.simple();
    }
  }

  private simple(): void {
    const { code, choices } = this;
    const slot = choices.between(0, this.slotCount - 1);
    const type = choices.pick(TYPES);
    choices.pick([
      () => this.push(type),
      () => this.push(type),
      () => this.shuffle(),
      () => this.shuffle(),
      () => this.frozen === 0 && this.store(slot, this.stack.at(-1) ?? type),
      () => this.locals[slot] !== undefined && this.store(slot, this.locals[slot]),
      () => this.locals[slot] === "I" && code.op(Op.Iinc, { local: slot, count: choices.pick([1, -1, 300]) }),
      () => this.operate(choices.pick(INT_OPERATIONS), ["I", "I"], "I"),
      () => this.operate(choices.pick([Op.Ladd, Op.Lsub, Op.Lmul, Op.Lxor]), ["J", "J"], "J"),
      () => (type === "J" ? this.operate(Op.L2i, ["J"], "I") : this.operate(Op.I2l, ["I"], "J")),
      () => this.call(choices.between(0, 7), choices.pick([type, "V"])),
      () => {
        this.take(OBJECT);
        code.cast("LT;");
        if (choices.oneIn(2)) this.stack.push(OBJECT);
        else code.member(Op.Getfield, "T", "x", this.stack[this.stack.push(type) - 1]);
      },
    ])();
  }

  private shuffle(): void {
    const op = this.choices.pick([...SHUFFLES.keys()]);
    const slots = this.stack.flatMap((type) => (slotsOf(type) === 2 ? [type, "half"] : [type]));
    const { slots: count } = SHUFFLES.get(op)!;
    const copied = op === Op.Pop2 || (op >= Op.Dup2 && op <= Op.Dup2X2) ? 2 : 1;
    if (slots.length < count || slots.at(-count) === "half" || slots.at(-copied) === "half") return;
    applyShuffle(slots, op);
    this.stack = slots.filter((type) => type !== "half");
    this.code.op(op);
  }

  private control(depth: number): void {
    const body = (): void => this.steps(this.choices.between(0, 8), depth);
    const form = this.choices.between(0, 5);
    if (form < 3) {
      this.alternatives(form, body);
      return;
    }
    // Slots that no other step touches.
    const ownSlot = this.slotCount + 12 + depth;
    const entry = [...this.stack];
    const [start, end, handler] = [newLabel(), newLabel(), newLabel()];
    const { code } = this;
    this.frozen++;
    if (form === 3) code.int(2).store("I", ownSlot);
    if (form === 5) code.branch(Op.Jsr, start).branch(Op.Jsr, start).branch(Op.Goto, end);
    code.place(start);
    if (form === 5) code.store(OBJECT, ownSlot);
    body();
    this.conform(entry);
    if (form === 3) code.op(Op.Iinc, { local: ownSlot, count: -1 }).load("I", ownSlot).branch(Op.Ifgt, start);
    if (form === 5) code.op(Op.Ret, { local: ownSlot });
    if (form === 4) {
      code.branch(Op.Goto, end).place(handler).catch({ start, end: handler, handler, type: undefined });
      this.stack = [OBJECT];
      body();
      this.conform(entry);
    }
    code.place(end);
    this.frozen--;
  }

  /** An if without an else, an if with one, or a switch. */
  private alternatives(form: number, body: () => void): void {
    const { code, choices } = this;
    const end = newLabel();
    const arms = Array.from({ length: form + 1 }, newLabel);
    if (form === 2) {
      this.take("I");
      const cases = [0, choices.pick([1, 3, 1000])].map((key, index) => ({ key, target: arms[index] }));
      code.int(3).op(Op.Iand).op(Op.Switch, { cases, target: arms[2] });
    } else {
      const op: Op = Op.Ifeq + choices.between(0, 11);
      this.take(...(op < Op.IfIcmpeq ? ["I"] : ["I", "I"]));
      code.branch(op, arms[1] ?? end);
    }
    const entry = { stack: this.stack, locals: this.locals };
    let exit = form === 0 ? entry : undefined;
    for (const arm of arms) {
      this.stack = [...entry.stack];
      this.locals = [...entry.locals];
      code.place(arm);
      body();
      const { stack, locals } = exit ?? this.snapshot();
      this.conform(stack);
      exit = { stack, locals: locals.map((type, slot) => (type === this.locals[slot] ? type : undefined)) };
      code.branch(Op.Goto, end);
    }
    code.place(end);
    this.stack = [...exit!.stack];
    this.locals = [...exit!.locals];
  }

  private snapshot(): { stack: string[]; locals: (string | undefined)[] } {
    return { stack: [...this.stack], locals: [...this.locals] };
  }
}
