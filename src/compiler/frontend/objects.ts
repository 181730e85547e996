// Instructions on fields, arrays and types.

import { Access } from "../../formats/dex/access-flags.ts";
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { OperandType } from "../../formats/dex/opcodes.ts";
import { arrayDataOffset } from "../../heap/shape.ts";
import type { Address } from "../../heap/views.ts";
import { resolveField, resolveInstantiable, resolveType } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeField } from "../../runtime/classes/members.ts";
import { sizeShiftOf } from "../../runtime/classes/names.ts";
import { Fault } from "../../runtime/faults.ts";
import { type Node, UNKNOWN } from "../ir/graph.ts";
import {
  allocateArray,
  allocateInstance,
  fillArray,
  IS_STORABLE,
  loadElement,
  loadField,
  storeElement,
  storeField,
} from "../ir/object-operators.ts";
import { BELOW, LESS } from "../ir/value-operators.ts";
import { holdsRecord } from "../premises.ts";
import { holds, not } from "./assembler.ts";
import { check } from "./exceptions.ts";
import { initialize, resolved } from "./linkage.ts";
import type { Scope } from "./scope.ts";
import { factsOfDeclared, factsOfType, instanceTest } from "./type-tests.ts";

export const checkNonNull = (scope: Scope, object: Node): boolean => check(scope, holds(object), Fault.NullPointer);

export function typeNamedBy(scope: Scope, resolve = resolveType): RuntimeClass | undefined {
  const { owner } = scope.method;
  return resolved(scope, () =>
    resolve(scope.compilation.vm.linker, owner, owner.def!.dex.type(scope.instruction.index)),
  );
}

export function translateField(scope: Scope, { operation, index, a, b, spec }: Instruction): void {
  const { asm } = scope;
  const { linker } = scope.compilation.vm;
  const { owner } = scope.method;
  const field = resolved(scope, () => resolveField(linker, owner, owner.def!.dex.field(index), operation));
  if (!field) return;
  if (!spec.writes && field.isSurprisedBy(scope.method)) return scope.deoptimize();
  // Linking a write is what tells a run that the field is no constant, and stored code would skip that.
  if (field.isRewritten) scope.compilation.premises.areComplete = false;
  const holder = field.isStatic ? [] : [scope.get(b)];
  if (field.isStatic) initialize(scope, field.owner);
  else if (!checkNonNull(scope, holder[0])) return;
  if (!spec.writes) return void asm.add(storeField(field), [...holder, scope.get(a)]);

  const address = constantAddressOf(field, holder[0]);
  if (address !== undefined) return scope.set(a, constantField(scope, field, address, holder));
  scope.set(a, asm.add(loadField(field), holder, undefined, factsOfDeclared(linker, field.type, field.owner)));
}

/** Where the field lies, if its value can never change again. */
function constantAddressOf(
  { accessFlags, owner, offset, isStatic, isRewritten }: RuntimeField,
  holder: Node | undefined,
): Address | undefined {
  if ((accessFlags & Access.Final) === 0 || isRewritten) return undefined;
  const isLibrary = (prefix: string): boolean => owner.loader.isBoot && owner.descriptor.startsWith(prefix);
  // System.setOut changes a final field, and reflection may change any of an instance that it can see.
  if (isStatic) return owner.isInitialized && !isLibrary("Ljava/lang/System;") ? offset : undefined;
  const object = holder!.facts?.object;
  return object !== undefined && isLibrary("Ljava/lang/invoke/") ? object + offset : undefined;
}

function constantField({ asm, compilation }: Scope, field: RuntimeField, address: Address, holder: Node[]): Node {
  const { views, heap, linker } = compilation.vm;
  compilation.premises.addConstant(field, address, field.type.length > 1 ? views.loadRef(address) : undefined);
  if (holdsRecord(field) && views.i32[address >> 2] !== 0) return asm.recordOf(linker.classAt(views.i32[address >> 2]));
  if (field.type.length > 1) {
    const object = views.loadRef(address);
    if (field.isStatic || object === 0 || heap.isImmortal(object))
      return field.isStatic ? asm.rooted(address, { kind: "static", field }) : asm.immortal(object);
    return asm.add(loadField(field), holder, undefined, asm.factsOfObject(object));
  }
  const shift = sizeShiftOf(field.type);
  if (shift === 3) return asm.graph.constant(views.i32[address >> 2], views.i32[(address >> 2) + 1]);
  const narrow = { Z: views.u8, B: views.i8, C: views.u16, S: views.i16 }[field.type];
  return asm.int((narrow ?? views.i32)[address >> shift]);
}

export function translateElement(scope: Scope, { a, b, c, spec }: Instruction): void {
  const { asm } = scope;
  const [array, index] = [scope.get(b), scope.get(c)];
  if (!checkNonNull(scope, array)) return;
  const length = asm.lengthOf(array);
  if (!check(scope, holds(asm.compute(BELOW, index, length)), Fault.ArrayIndex, () => [length, index])) return;
  if (spec.writes) {
    const facts = spec.writes === "object" ? factsOfType(array.facts?.cls?.component) : undefined;
    return scope.set(a, asm.add(loadElement(spec.writes), [array, index], undefined, facts));
  }
  const value = scope.get(a);
  if (spec.reads[0] === "object" && !isKnownStorable(array, value)) {
    const classes = (): Node[] => [asm.classOf(value), asm.classOf(array)];
    if (!check(scope, holds(asm.add(IS_STORABLE, [array, value])), Fault.ArrayStore, classes)) return;
  }
  asm.add(storeElement(spec.reads[0]), [array, index, value]);
}

function isKnownStorable(array: Node, value: Node): boolean {
  const { operator, inputs, isConstant, low } = value.current;
  if ((isConstant && low === 0) || (operator === loadElement("object") && inputs[0] === array.current)) return true;
  const { cls, isExact } = array.facts ?? UNKNOWN;
  if (!isExact || !cls?.component) return false;
  return !cls.component.superclass || (value.facts?.cls?.isSubtypeOf(cls.component) ?? false);
}

export function translateNewInstance(scope: Scope, { a }: Instruction): void {
  const cls = typeNamedBy(scope, resolveInstantiable);
  if (!cls) return;
  initialize(scope, cls);
  scope.set(a, scope.asm.add(allocateInstance(cls), [], scope.state(), { cls, isExact: true, isNonNull: true }));
}

function newArray(scope: Scope, length: Node): Node | undefined {
  const cls = typeNamedBy(scope);
  return cls && scope.asm.add(allocateArray(cls), [length], scope.state(), { cls, isExact: true, isNonNull: true });
}

export function translateNewArray(scope: Scope, { a, b }: Instruction): void {
  const array = newArray(scope, scope.get(b));
  if (array) scope.set(a, array);
}

export function translateFilledNewArray(scope: Scope, { args }: Instruction): void {
  const { asm } = scope;
  const array = newArray(scope, asm.int(args.length));
  if (!array) return;
  const type: OperandType = array.facts!.cls!.component!.isPrimitive ? "narrow" : "object";
  args.forEach((register, i) => void asm.add(storeElement(type), [array, asm.int(i), scope.get(register)]));
  scope.result = array;
}

export function translateFillArrayData(scope: Scope, { a, arrayData }: Instruction): void {
  const { asm } = scope;
  const { width, count, bytes } = arrayData!;
  const array = scope.get(a);
  if (!checkNonNull(scope, array)) return;
  const facts = [asm.lengthOf(array), asm.int(count)];
  if (!check(scope, not(holds(asm.compute(LESS, ...facts))), Fault.ArrayIndex, () => facts)) return;
  const data = scope.compilation.profile.dataOf(scope.position);
  asm.add(fillArray(arrayDataOffset(Math.log2(width)), data, bytes.length), [array]);
}

export function translateInstanceOf(scope: Scope, { a, b }: Instruction): void {
  const cls = typeNamedBy(scope);
  if (cls) scope.set(a, instanceTest(scope.asm, scope.get(b), cls));
}

export function translateCheckCast(scope: Scope, { a }: Instruction): void {
  const { asm } = scope;
  const object = scope.get(a);
  const cls = typeNamedBy(scope);
  if (!cls || object.facts?.cls?.isSubtypeOf(cls) || asm.decide(not(holds(object)))) return;
  const isNonNull = object.facts?.isNonNull ?? false;
  const classes = (): Node[] => [asm.classOf(object), asm.recordOf(cls)];
  if (!check(scope, holds(instanceTest(asm, object, cls)), Fault.ClassCast, classes, isNonNull ? undefined : object))
    return;
  const facts = factsOfType(cls);
  if (facts.cls && !object.facts?.isExact) scope.refine(object, { ...facts, isNonNull });
}
