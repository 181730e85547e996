import { isReferenceType } from "../../formats/classfile/descriptors.ts";
import type { ClassFacts, TypeOracle } from "./oracle.ts";

export const OBJECT = "Ljava/lang/Object;";
/** Stands for a common superclass that a missing class hides. No dex file can spell it. */
const UNKNOWN_CLASS = "L;";

/** Ordered so that the answer for several types together is the greatest. */
export const enum Fit {
  Yes,
  /** It depends on a class that cannot be loaded now. */
  Unknown,
  No,
}

export function isArray(descriptor: string): boolean {
  return descriptor.startsWith("[");
}

/** Subtyping among descriptors. It loads a class only when the names alone do not give the answer. */
export class Hierarchy {
  private readonly known = new Map<string, ClassFacts | undefined>();

  constructor(private readonly oracle: TypeOracle) {}

  lookUp(descriptor: string): ClassFacts | undefined {
    if (descriptor === UNKNOWN_CLASS) return undefined;
    if (!this.known.has(descriptor)) this.known.set(descriptor, this.oracle.lookUp(descriptor));
    return this.known.get(descriptor);
  }

  /** As on ART, every object fits an interface: calls through one are checked when they run. */
  fit(source: string, target: string): Fit {
    if (source === target) return Fit.Yes;
    if (!isReferenceType(source) || !isReferenceType(target)) return Fit.No;
    if (target === OBJECT) return Fit.Yes;
    if (isArray(target)) return isArray(source) ? this.fit(source.slice(1), target.slice(1)) : Fit.No;

    const wanted = this.lookUp(target);
    if (wanted === undefined) return Fit.Unknown;
    if (wanted.isInterface) return Fit.Yes;
    if (isArray(source)) return Fit.No;
    const actual = this.lookUp(source);
    if (actual === undefined) return Fit.Unknown;
    return isSubclass(actual, wanted) ? Fit.Yes : Fit.No;
  }

  /** The nearest common superclass of two reference types. */
  join(first: string, second: string): string {
    if (first === second) return first;
    if (isArray(first) || isArray(second)) {
      const bothHoldReferences = [first, second].every((type) => isArray(type) && isReferenceType(type.slice(1)));
      return bothHoldReferences ? `[${this.join(first.slice(1), second.slice(1))}` : OBJECT;
    }
    if (first === OBJECT || second === OBJECT) return OBJECT;
    const other = this.lookUp(second);
    let candidate = this.lookUp(first);
    if (candidate === undefined || other === undefined) return UNKNOWN_CLASS;
    for (; candidate !== undefined; candidate = candidate.superclass) {
      // This method's loader may have another class of the superclass's name.
      if (isSubclass(other, candidate) && this.lookUp(candidate.descriptor) === candidate) return candidate.descriptor;
    }
    return OBJECT;
  }
}

function isSubclass(subclass: ClassFacts, superclass: ClassFacts): boolean {
  let ancestor: ClassFacts | undefined = subclass;
  while (ancestor !== undefined && ancestor !== superclass) ancestor = ancestor.superclass;
  return ancestor !== undefined;
}
