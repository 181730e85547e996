import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { intrinsicOf } from "../../runtime/emit/intrinsics.ts";
import type { Node } from "../ir/graph.ts";
import { allocateArray, isSubtypeOf } from "../ir/object-operators.ts";
import { intrinsic } from "../ir/value-operators.ts";
import type { Scope } from "./scope.ts";
import { factsOfDeclared } from "./type-tests.ts";

export const isIntrinsic = (method: RuntimeMethod): boolean => intrinsicOf(method) !== undefined;

/** Gives a simpler node than the intrinsic's own, or undefined if the arguments allow none. */
type Simplifier = (scope: Scope, ...args: Node[]) => Node | undefined;

function knownClass({ compilation }: Scope, record: Node): RuntimeClass | undefined {
  const { isConstant, low, referent } = record.current;
  if (!isConstant || low === 0) return undefined;
  // A record that the library keeps in an int.
  if (!referent) compilation.premises.areComplete = false;
  return compilation.vm.linker.classAt(low);
}

function ofKnownClass(simplify: (scope: Scope, cls: RuntimeClass) => Node | undefined): Simplifier {
  return (scope, record) => {
    const cls = knownClass(scope, record);
    return cls && simplify(scope, cls);
  };
}

const SIMPLIFIERS: Record<string, Simplifier | undefined> = {
  "dexheap.vm.Raw.cast": (_, object) => object,
  "dexheap.vm.Raw.asBytes": (_, string) => string,
  "dexheap.vm.Raw.length": ({ asm }, array) => asm.lengthOf(array),
  "dexheap.vm.Raw.recordOf": ({ asm }, object) =>
    object.facts?.isExact ? asm.recordOf(object.facts.cls!) : asm.classOf(object),
  "dexheap.vm.Raw.componentOf": ofKnownClass(({ asm }, { component }) =>
    component ? asm.recordOf(component) : asm.int(0),
  ),
  "dexheap.vm.Raw.elementShiftOf": ofKnownClass(({ asm }, cls) => asm.int(cls.elementShift)),
  "dexheap.vm.Raw.isInitialized": ofKnownClass(({ asm, compilation }, cls) => {
    if (!cls.isInitialized) return undefined;
    compilation.premises.initialized.add(cls);
    return asm.int(1);
  }),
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
