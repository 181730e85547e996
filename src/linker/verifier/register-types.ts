import { Fit, type Hierarchy } from "./hierarchy.ts";

/**
 * The type of a register. Below `FirstReference` it is the set of ways in which the value may be used, so a merge is
 * a bitwise and. As on ART, boolean, byte, char and short all count as int. From there up it names a `Reference`.
 */
export const enum Type {
  /** Different things on different paths. It may be copied, but not used. */
  Conflict = 0,
  Int = 1,
  Float = 2,
  Null = 4,
  Long = 8,
  Double = 16,
  LongHigh = 32,
  DoubleHigh = 64,
  Undefined = 128,
  Narrow = Int | Float,
  Zero = Narrow | Null,
  Wide = Long | Double,
  FirstReference = 256,
}

/** The type of the second register of a pair, given that of the first. */
export function highHalfOf(low: Type): Type {
  return low << 2;
}

export interface Reference {
  /** The value is null or an instance of one of these. Sorted. Keeping them apart spares a merge from loading them. */
  readonly descriptors: readonly string[];
  /** True once the list has been replaced by its common superclass, which later merges must then do too. */
  readonly isWidened: boolean;
  /** For an object whose constructor has yet to run: the index of its new-instance, or THIS. */
  readonly allocation: number | undefined;
}

export const THIS = -1;
const MAX_ALTERNATIVES = 12;

const PRIMITIVE_NAMES: Partial<Record<Type, string>> = {
  [Type.Conflict]: "conflicting values",
  [Type.Int]: "an int",
  [Type.Float]: "a float",
  [Type.Null]: "null",
  [Type.Long]: "a long",
  [Type.Double]: "a double",
  [Type.Undefined]: "nothing",
  [Type.Narrow]: "a 32-bit number",
  [Type.Zero]: "the constant 0",
  [Type.Wide]: "a 64-bit number",
};

/** Numbers the reference types that one method uses. */
export class RegisterTypes {
  private readonly references: Reference[] = [];
  private readonly byKey = new Map<string, Type>();

  constructor(readonly hierarchy: Hierarchy) {}

  /** For a long or a double, the type of the first register. */
  of(descriptor: string): Type {
    if (descriptor.length > 1) return this.byKey.get(descriptor) ?? this.anyOf([descriptor]);
    if (descriptor === "J") return Type.Long;
    if (descriptor === "D") return Type.Double;
    return descriptor === "F" ? Type.Float : Type.Int;
  }

  /** Null if the list is empty. */
  anyOf(alternatives: readonly string[], mustWiden = false): Type {
    if (alternatives.length === 0) return Type.Null;
    let descriptors = alternatives.length === 1 ? alternatives : [...new Set(alternatives)].sort();
    const isWidened = mustWiden || descriptors.length > MAX_ALTERNATIVES;
    if (isWidened) descriptors = [this.commonSuperclass(descriptors)];
    // A dot cannot occur in a descriptor.
    const key = descriptors.join(".") + (isWidened ? "." : "");
    return this.intern(key, { descriptors, isWidened, allocation: undefined });
  }

  unconstructed(descriptor: string, allocation: number): Type {
    return this.intern(String(allocation), { descriptors: [descriptor], isWidened: false, allocation });
  }

  /** Undefined for a number and for the constant null. */
  reference(type: Type): Reference | undefined {
    return type >= Type.FirstReference ? this.references[type - Type.FirstReference] : undefined;
  }

  merge(first: Type, second: Type): Type {
    const low = Math.min(first, second);
    const high = Math.max(first, second);
    if (low === high) return low;
    const highReference = this.reference(high);
    if (highReference === undefined) return low & high;
    if (highReference.allocation !== undefined) return Type.Conflict;
    const lowReference = this.reference(low);
    if (lowReference === undefined) return (low & Type.Null) !== 0 ? high : Type.Conflict;
    if (lowReference.allocation !== undefined) return Type.Conflict;
    const isWidened = lowReference.isWidened || highReference.isWidened;
    return this.anyOf([...lowReference.descriptors, ...highReference.descriptors], isWidened);
  }

  commonSuperclass(descriptors: readonly string[]): string {
    return descriptors.reduce((joined, descriptor) => this.hierarchy.join(joined, descriptor));
  }

  /** Whether every one of `descriptors` may be used as `target`. */
  fit(descriptors: readonly string[], target: string): Fit {
    let worst = Fit.Yes;
    for (let i = 0; i < descriptors.length; i++) worst = Math.max(worst, this.hierarchy.fit(descriptors[i], target));
    return worst;
  }

  describe(type: Type): string {
    const reference = this.reference(type);
    if (reference === undefined) return PRIMITIVE_NAMES[type] ?? "the second half of a 64-bit number";
    return (reference.allocation === undefined ? "" : "an unconstructed ") + reference.descriptors.join(" or ");
  }

  private intern(key: string, reference: Reference): Type {
    let type = this.byKey.get(key);
    if (type === undefined) {
      type = Type.FirstReference + this.references.length;
      this.references.push(reference);
      this.byKey.set(key, type);
    }
    return type;
  }
}
