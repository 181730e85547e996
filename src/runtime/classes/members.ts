import { Access } from "../../formats/dex/access-flags.ts";
import type { FieldDef, MethodDef, Proto } from "../../formats/dex/records.ts";
import type { Address } from "../../heap/views.ts";
import { ClassRecord, MethodRecord } from "../layout.ts";
import type { BoundNative } from "../natives.ts";
import type { RuntimeClass } from "./class.ts";
import { typeNameOf } from "./names.ts";

const ATOMIC_CLASSES = /^L(jdk\/internal\/misc\/Unsafe|java\/lang\/invoke\/VarHandle)/;

export class RuntimeField {
  /** Dex lets a class write its final statics at any time. Once such a write is linked, the field is no constant. */
  isRewritten = false;

  constructor(
    readonly owner: RuntimeClass,
    readonly def: FieldDef,
    /** Within an instance or, for a static field, an absolute address. */
    readonly offset: number,
  ) {}

  get name(): string {
    return this.def.id.name;
  }

  get type(): string {
    return this.def.id.type;
  }

  get accessFlags(): number {
    return this.def.accessFlags;
  }

  get isStatic(): boolean {
    return (this.accessFlags & Access.Static) !== 0;
  }

  /** Whether a store by `writer` could change a value that compiled code takes for a constant. */
  isSurprisedBy(writer: RuntimeMethod): boolean {
    return this.isStatic && (this.accessFlags & Access.Final) !== 0 && !this.isRewritten && writer.name !== "<clinit>";
  }

  /** As ART's messages name it: "int com.example.Point.x". */
  toString(): string {
    return `${typeNameOf(this.type)} ${this.owner.name}.${this.name}`;
  }
}

export class RuntimeMethod {
  /** Bound at the first call. */
  native: BoundNative | undefined;
  /** A service that gets each call, as a frame of arguments. `Interpreter.refreshEntry` makes a change take effect. */
  hook: ((frame: Address) => void) | undefined;
  /** While a debugger has traps in its cells, it is neither compiled nor inlined. */
  isTrapped = false;

  constructor(
    readonly owner: RuntimeClass,
    readonly def: MethodDef,
    readonly record: Address,
  ) {}

  get name(): string {
    return this.def.id.name;
  }

  /** Among its owner's methods. */
  get position(): number {
    return (this.record - this.owner.word(ClassRecord.Methods)) / MethodRecord.Bytes;
  }

  get proto(): Proto {
    return this.def.id.proto;
  }

  get accessFlags(): number {
    return this.def.accessFlags;
  }

  get isStatic(): boolean {
    return (this.accessFlags & Access.Static) !== 0;
  }

  get isAbstract(): boolean {
    return (this.accessFlags & Access.Abstract) !== 0;
  }

  get isNative(): boolean {
    return (this.accessFlags & Access.Native) !== 0;
  }

  /** Whether the receiver's class can choose another method. */
  get isVirtual(): boolean {
    return (this.accessFlags & (Access.Static | Access.Private)) === 0 && this.name !== "<init>";
  }

  /** Threads do not switch on entry to such a method, so if it has no loop and calls no other kind, it is atomic. */
  get isUninterruptible(): boolean {
    const { isHidden, isTrusted, descriptor } = this.owner;
    return isHidden || (isTrusted && ATOMIC_CLASSES.test(descriptor));
  }

  /** The key of the table of natives: "java.lang.Math.sqrt". */
  get qualifiedName(): string {
    return `${this.owner.name}.${this.name}`;
  }

  /** One shorty letter for each argument, the receiver included. */
  get argumentKinds(): string {
    return (this.isStatic ? "" : "L") + this.proto.shorty.slice(1);
  }

  get argumentWords(): number {
    return this.owner.views.u16[(this.record + MethodRecord.ArgumentWords) >> 1];
  }

  get vtableIndex(): number {
    return this.owner.views.u16[(this.record + MethodRecord.VtableIndex) >> 1];
  }

  get isOverridden(): boolean {
    return this.owner.views.u8[this.record + MethodRecord.IsOverridden] !== 0;
  }

  word(field: MethodRecord): number {
    return this.owner.views.i32[(this.record + field) >> 2];
  }

  setWord(field: MethodRecord, value: number): void {
    this.owner.views.i32[(this.record + field) >> 2] = value;
  }

  /** As ART's messages name it: "int java.lang.String.indexOf(int, int)". */
  toString(): string {
    return describeMethod(this.owner.descriptor, this.name, this.proto);
  }
}

export function describeMethod(owner: string, name: string, { returnType, parameters }: Proto): string {
  return `${typeNameOf(returnType)} ${typeNameOf(owner)}.${name}(${parameters.map(typeNameOf).join(", ")})`;
}

export function argumentWordsOf({ id, accessFlags }: MethodDef): number {
  const { shorty } = id.proto;
  let words = accessFlags & Access.Static ? 0 : 1;
  for (let i = 1; i < shorty.length; i++) words += shorty[i] === "J" || shorty[i] === "D" ? 2 : 1;
  return words;
}
