/**
 * Wasm code as plain expression trees: `i32.add(x, i32.const(1))` is the bytes of its operands, then its own.
 * Branches name labels and variables are objects; the encoder turns both into numbers.
 */

export const enum ValueType {
  I32 = 0x7f,
  I64 = 0x7e,
  F32 = 0x7d,
  F64 = 0x7c,
  V128 = 0x7b,
}

/** A bare number is one byte of code, never a constant: write `i32.const(n)` for that. */
export type Code = number | Local | Structure | Branch | Link | readonly Code[];

export const NOTHING: Code = [];

/** A parameter or local variable. Used as code, it reads itself. */
export class Local {
  constructor(
    readonly index: number,
    readonly type: ValueType,
  ) {}

  set(value: Code): Code {
    return [value, 0x21, unsigned(this.index)];
  }

  tee(value: Code): Code {
    return [value, 0x22, unsigned(this.index)];
  }
}

export class Label {
  /** How many structures enclose this label's own. Valid only while the encoder is inside it. */
  depth = -1;
}

/** Which way a condition usually goes. Engines move the other way out of line and keep its spills there. */
export type Hint = "likely" | "unlikely" | undefined;

export class Structure {
  constructor(
    readonly opcode: number,
    readonly label: Label | undefined,
    readonly result: ValueType | undefined,
    readonly body: Code,
    readonly otherwise: Code | undefined,
    readonly hint: Hint,
  ) {}
}

export class Branch {
  constructor(
    readonly opcode: number,
    readonly labels: readonly Label[],
    readonly hint: Hint,
  ) {}
}

/** A number below 2³¹ that depends on where the code runs. `subject` tells whoever moves the code what it is. */
export class Link {
  constructor(
    readonly value: number,
    readonly isSigned: boolean,
    readonly subject: object,
  ) {}
}

export const linkedConstant = (value: number, subject: object): Code => [0x41, new Link(value, true, subject)];

export const BR_TABLE = 0x0e;

export function unsigned(value: number): Code {
  return value >>> 7 === 0 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

export function signed(value: number): Code {
  return value >= -64 && value < 64 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

export function signedBig(value: bigint): Code {
  const low = Number(value & 0x7fn);
  return value >= -64n && value < 64n ? low : [low | 0x80, signedBig(value >> 7n)];
}

/** A branch to `label` leaves `body`. */
export function labelledBlock(label: Label, body: Code, result?: ValueType): Code {
  return new Structure(0x02, label, result, body, undefined, undefined);
}

/** A branch to `label` starts `body` again. Falling off its end leaves it. */
export function labelledLoop(label: Label, body: Code): Code {
  return new Structure(0x03, label, undefined, body, undefined, undefined);
}

export function block(body: (done: Label) => Code, result?: ValueType): Code {
  const label = new Label();
  return labelledBlock(label, body(label), result);
}

export function loop(body: (again: Label) => Code): Code {
  const label = new Label();
  return labelledLoop(label, body(label));
}

export function whileLoop(condition: Code, body: Code): Code {
  return loop((again) => when(condition, [body, br(again)]));
}

export function when(condition: Code, then: Code, otherwise?: Code, hint?: Hint): Code {
  return [condition, new Structure(0x04, undefined, undefined, then, otherwise, hint)];
}

export function rarely(condition: Code, then: Code, otherwise?: Code): Code {
  return when(condition, then, otherwise, "unlikely");
}

/** Evaluates only the chosen side, unlike `select`. */
export function choose(type: ValueType, condition: Code, then: Code, otherwise: Code, hint?: Hint): Code {
  return [condition, new Structure(0x04, undefined, type, then, otherwise, hint)];
}

export function br(label: Label): Code {
  return new Branch(0x0c, [label], undefined);
}

export function brIf(label: Label, condition: Code, hint?: Hint): Code {
  return [condition, new Branch(0x0d, [label], hint)];
}

export function brTable(index: Code, labels: readonly Label[], fallback: Label): Code {
  return [index, new Branch(BR_TABLE, [...labels, fallback], undefined)];
}

export const UNREACHABLE: Code = 0x00;
export const ret = (value: Code = NOTHING): Code => [value, 0x0f];
export const drop = (value: Code): Code => [value, 0x1a];
export const select = (condition: Code, then: Code, otherwise: Code): Code => [then, otherwise, condition, 0x1b];
