import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { intrinsicOf } from "../../runtime/emit/intrinsics.ts";
import { ClassRecord } from "../../runtime/layout.ts";
import type { Node } from "../ir/graph.ts";
import { allocateArray, isSubtypeOf } from "../ir/object-operators.ts";
import { intrinsic } from "../ir/value-operators.ts";
import type { Scope } from "./scope.ts";
import { factsOfDeclared } from "./type-tests.ts";

export const isIntrinsic = (method: RuntimeMethod): boolean => intrinsicOf(method) !== undefined;

/** Gives a simpler node than the intrinsic's own, or undefined if the arguments allow none. */
type Simplifier = (scope: Scope, ...args: Node[]) => Node | undefined;

function knownClass({ compilation }: Scope, record: Node): RuntimeClass | undefined {
  const { isConstant, low } = record.current;
  return isConstant && low !== 0 ? compilation.vm.linker.classAt(low) : undefined;
}

function recordWord(field: ClassRecord): Simplifier {
  return (scope, record) => {
    const cls = knownClass(scope, record);
    return cls && scope.asm.int(cls.word(field));
  };
}

const SIMPLIFIERS: Record<string, Simplifier | undefined> = {
  "dexheap.vm.Raw.cast": (_, object) => object,
  "dexheap.vm.Raw.asBytes": (_, string) => string,
  "dexheap.vm.Raw.length": ({ asm }, array) => asm.lengthOf(array),
  "dexheap.vm.Raw.recordOf": ({ asm }, object) =>
    object.facts?.isExact ? asm.int(object.facts.cls!.record) : asm.classOf(object),
  "dexheap.vm.Raw.componentOf": recordWord(ClassRecord.Component),
  "dexheap.vm.Raw.elementShiftOf": recordWord(ClassRecord.ElementShift),
  "dexheap.vm.Raw.isInitialized": (scope, record) =>
    knownClass(scope, record)?.isInitialized ? scope.asm.int(1) : undefined,
  "dexheap.vm.Raw.isSubtype": (scope, record, ofRecord) => {
    const [cls, target] = [knownClass(scope, record), knownClass(scope, ofRecord)];
    return (
      target && (cls ? scope.asm.int(Number(cls.isSubtypeOf(target))) : scope.asm.add(isSubtypeOf(target), [record]))
    );
  },
  "dexheap.vm.Raw.newArray": (scope, record, length) => {
    const cls = knownClass(scope, record);
    return cls?.isArray
      ? scope.asm.add(allocateArray(cls), [length], scope.state(), { cls, isExact: true, isNonNull: true })
      : undefined;
  },
  "java.lang.Object.getClass": ({ asm }, { facts }) => (facts?.isExact ? asm.immortal(facts.cls!.mirror) : undefined),
};

export function translateIntrinsic(scope: Scope, method: RuntimeMethod, args: Node[]): Node {
  const simpler = SIMPLIFIERS[method.qualifiedName]?.(scope, ...args);
  if (simpler) return simpler;
  const spec = intrinsicOf(method)!;
  const facts = factsOfDeclared(scope.compilation.vm.linker, method.proto.returnType, method.owner);
  if (spec.effect !== "allocates") return scope.asm.add(intrinsic(spec), args, undefined, facts);
  return scope.asm.add(intrinsic(spec), args, scope.state(), { ...facts, isNonNull: true });
}
