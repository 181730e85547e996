import type { CodeItem } from "../../formats/dex/code-item.ts";
import { MalformedCodeError } from "../../formats/dex/instructions.ts";
import type { Guard } from "../flow/guards.ts";
import { Fit } from "./hierarchy.ts";
import { highHalfOf, type Reference, type RegisterTypes, Type } from "./register-types.ts";

const NO_DESCRIPTORS: readonly string[] = [];

/** Typed reads and writes of the registers at the instruction being checked. A read of the wrong type throws. */
export class Frame {
  /** The type of each register, then one cell that is Int once `this` has been constructed. */
  cells: Int32Array;
  /** By instruction. Each visit replaces the guards of the one before, whose types were not yet final. */
  readonly guards = new Map<number, Guard[]>();
  private index = 0;
  private pc = 0;

  constructor(
    private readonly code: CodeItem,
    readonly types: RegisterTypes,
  ) {
    this.cells = new Int32Array(code.registers + 1).fill(Type.Undefined);
  }

  enter(cells: Int32Array, index: number, pc: number): void {
    this.cells = cells;
    this.index = index;
    this.pc = pc;
    if (this.guards.size > 0) this.guards.delete(index);
  }

  fail(fault: string): never {
    throw new MalformedCodeError(this.code, this.pc, fault);
  }

  mismatch(register: number, expected: string): never {
    return this.fail(`register v${register} holds ${this.types.describe(this.cells[register])}, not ${expected}`);
  }

  get isThisConstructed(): boolean {
    return this.cells[this.code.registers] === Type.Int;
  }

  markThisConstructed(): void {
    this.cells[this.code.registers] = Type.Int;
  }

  /** Writes both halves of a wide type. */
  write(register: number, type: Type): void {
    this.cells[register] = type;
    if (type < Type.FirstReference && (type & Type.Wide) !== 0) this.cells[register + 1] = highHalfOf(type);
  }

  /** The ways, of those in `wanted`, in which the register may be used. */
  private usableAs(register: number, wanted: Type): Type {
    const type = this.cells[register];
    if (type >= Type.FirstReference) return Type.Conflict;
    if ((wanted & Type.Wide) === 0) return type & wanted;
    const high = this.cells[register + 1];
    return high < Type.FirstReference ? type & wanted & (high >> 2) : Type.Conflict;
  }

  readNumber(register: number, wanted: Type): Type {
    const usable = this.usableAs(register, wanted);
    if (usable !== Type.Conflict) return usable;
    const type = this.cells[register];
    if (type < Type.FirstReference && (type & wanted) !== 0)
      this.fail(`register v${register} holds half of a broken pair`);
    return this.mismatch(register, this.types.describe(wanted));
  }

  /** True for null, and for an object whose constructor has yet to run. */
  holdsReference(register: number): boolean {
    return this.cells[register] >= Type.FirstReference || (this.cells[register] & Type.Null) !== 0;
  }

  referenceIn(register: number): Reference | undefined {
    return this.types.reference(this.cells[register]);
  }

  /** The classes of which the constructed object in the register may be an instance: none if it is null. */
  readObject(register: number): readonly string[] {
    const reference = this.referenceIn(register);
    if (!this.holdsReference(register) || reference?.allocation !== undefined) this.mismatch(register, "an object");
    return reference?.descriptors ?? NO_DESCRIPTORS;
  }

  /** Reads a value that is about to be trusted to have the type `descriptor`. */
  readAs(register: number, descriptor: string): void {
    if (descriptor.length === 1) this.readNumber(register, this.types.of(descriptor));
    else this.requireFit(register, this.readObject(register), descriptor);
  }

  /** What a missing class leaves unproven is checked when the instruction runs. */
  requireFit(register: number, actual: readonly string[], wanted: string): void {
    const fit = this.types.fit(actual, wanted);
    if (fit === Fit.No) this.mismatch(register, wanted);
    if (fit === Fit.Unknown) this.addGuard(register, wanted, actual);
  }

  private addGuard(register: number, wanted: string, actual: readonly string[]): void {
    const { dex } = this.code;
    // Only `throw` wants a type that may not be in the pool. A cast to the missing class then stands in, and fails.
    const missing = actual.filter((descriptor) => this.types.hierarchy.fit(descriptor, wanted) === Fit.Unknown);
    const typeIndex = [wanted, ...missing].map((descriptor) => dex.findType(descriptor)).find((index) => index >= 0);
    if (typeIndex === undefined) this.mismatch(register, `provably ${wanted}`);
    this.guards.set(this.index, [...(this.guards.get(this.index) ?? []), { index: this.index, register, typeIndex }]);
  }
}
