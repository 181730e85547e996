// What declarations prove about references, and the type tests that this decides.
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Linker } from "../../runtime/classes/linker.ts";
import { type Facts, type Node, UNKNOWN } from "../ir/graph.ts";
import { isSubtypeOf } from "../ir/object-operators.ts";
import { EQUAL } from "../ir/value-operators.ts";
import type { Assembler } from "./assembler.ts";

/** The facts about any value whose type is, or has been cast to, `cls`. */
export function factsOfType(cls: RuntimeClass | undefined): Facts {
  let element = cls;
  while (element?.component) element = element.component;
  // The library passes a String where its code says byte[].
  if (!cls || element!.isInterface || cls.descriptor === "[B") return UNKNOWN;
  return { cls, isExact: cls.isExact };
}

/** Undefined for a primitive type. Loads no class. */
export function factsOfDeclared(linker: Linker, descriptor: string, declarer: RuntimeClass): Facts | undefined {
  return descriptor.length === 1 ? undefined : factsOfType(linker.findLoaded(descriptor, declarer.loader));
}

/** Non-zero if the object is not null and is an instance of `target`. */
export function instanceTest(asm: Assembler, object: Node, target: RuntimeClass): Node {
  const { cls, isExact, isNonNull } = object.facts ?? UNKNOWN;
  if (asm.decide({ node: object, isNegated: true })) return asm.int(0);
  if (cls?.isSubtypeOf(target)) {
    return isNonNull ? asm.int(1) : asm.compute(EQUAL, asm.compute(EQUAL, object, asm.int(0)), asm.int(0));
  }
  if (isExact) return asm.int(0);
  const record = asm.classOf(object);
  return target.isExact ? asm.compute(EQUAL, record, asm.recordOf(target)) : asm.add(isSubtypeOf(target), [record]);
}
