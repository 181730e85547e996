import { isReferenceType } from "../../formats/classfile/descriptors.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import type { ClassDef } from "../../formats/dex/dex-file.ts";
import { ShapeField } from "../../heap/shape.ts";
import type { Address, MemoryViews, Ref } from "../../heap/views.ts";
import { ClassRecord, ClassState, MethodRecord, ObjectLayout } from "../layout.ts";
import { layOutFields } from "./field-layout.ts";
import type { Loader } from "./loader.ts";
import { RuntimeField, RuntimeMethod } from "./members.ts";
import { binaryNameOf } from "./names.ts";

/** What a trace leaves out. MethodHandles stays, because `lookup` finds its caller by counting frames. */
const PLUMBING = /^L(dexheap\/vm\/|java\/lang\/invoke\/(?!MethodHandles;))/;

export interface ClassParts {
  readonly descriptor: string;
  readonly loader: Loader;
  /** Absent for arrays and primitives. */
  readonly def?: ClassDef;
  /** Object for an interface or an array. */
  readonly superclass?: RuntimeClass;
  readonly component?: RuntimeClass;
  readonly interfaces: readonly RuntimeClass[];
  /** Given only for a generated class that comes from an image. */
  readonly host?: RuntimeClass | undefined;
  readonly isTrusted?: boolean | undefined;
  readonly isHidden?: boolean | undefined;
}

/**
 * A view of a class record. All that changes while the guest runs is in the record, and the rest follows from
 * the dex file. So the boot image needs only the records, and views are made when first asked for.
 */
export class RuntimeClass implements ClassParts {
  readonly descriptor: string;
  readonly loader: Loader;
  readonly def: ClassDef | undefined;
  readonly superclass: RuntimeClass | undefined;
  readonly component: RuntimeClass | undefined;
  readonly interfaces: readonly RuntimeClass[];
  /** Trusted code is not verified, and may name the VM's own classes. */
  isTrusted: boolean;
  /** For a class that the VM generated: the class whose access rights it shares. */
  host: RuntimeClass | undefined;
  /** Whether stack traces leave its frames out. */
  isHidden: boolean;

  private knownName: string | undefined;
  private knownFields: RuntimeField[] | undefined;
  private knownMethods: RuntimeMethod[] | undefined;
  private knownInterfaces: Set<RuntimeClass> | undefined;

  constructor(
    readonly views: MemoryViews,
    readonly record: Address,
    parts: ClassParts,
  ) {
    this.descriptor = parts.descriptor;
    this.loader = parts.loader;
    this.def = parts.def;
    this.superclass = parts.superclass;
    this.component = parts.component;
    this.interfaces = parts.interfaces;
    this.host = parts.host;
    this.isTrusted = parts.isTrusted ?? parts.loader.isBoot;
    this.isHidden = parts.isHidden ?? (this.isTrusted && PLUMBING.test(parts.descriptor));
  }

  word(field: ClassRecord): number {
    return this.views.i32[(this.record + field) >> 2];
  }

  setWord(field: ClassRecord, value: number): void {
    this.views.i32[(this.record + field) >> 2] = value;
  }

  /** What `Class.getName` answers. */
  get name(): string {
    this.knownName ??= binaryNameOf(this.descriptor);
    return this.knownName;
  }

  get mirror(): Ref {
    return this.word(ClassRecord.Mirror) as Ref;
  }

  get state(): ClassState {
    return this.word(ClassRecord.State);
  }

  get isInitialized(): boolean {
    return this.state === ClassState.Initialized;
  }

  get accessFlags(): number {
    if (this.def) return this.def.accessFlags;
    return ((this.component?.accessFlags ?? Access.Public) & Access.Public) | Access.Final | Access.Abstract;
  }

  get isInterface(): boolean {
    return (this.accessFlags & Access.Interface) !== 0;
  }

  get isPrimitive(): boolean {
    return this.descriptor.length === 1;
  }

  get isArray(): boolean {
    return this.component !== undefined;
  }

  /** Whether it can have no subtype but itself. */
  get isExact(): boolean {
    return this.component ? this.component.isExact : (this.accessFlags & Access.Final) !== 0;
  }

  get isFinalizable(): boolean {
    return this.word(ClassRecord.IsFinalizable) !== 0;
  }

  /** The size of an instance, rounded up as the heap does; of an array or a string, its size when empty. */
  get baseBytes(): number {
    return this.views.i32[(this.record + ShapeField.BaseBytes) >> 2];
  }

  get elementShift(): number {
    return this.word(ClassRecord.ElementShift);
  }

  /** Declared fields: those of instances, then the static ones. */
  get fields(): readonly RuntimeField[] {
    this.knownFields ??= this.def ? this.placeFields(this.def) : [];
    return this.knownFields;
  }

  /** Declared methods, constructors included. */
  get methods(): readonly RuntimeMethod[] {
    this.knownMethods ??= (this.def?.methods ?? []).map(
      (def, index) => new RuntimeMethod(this, def, this.word(ClassRecord.Methods) + index * MethodRecord.Bytes),
    );
    return this.knownMethods;
  }

  /** Every interface that it implements or extends, however indirectly. */
  get allInterfaces(): ReadonlySet<RuntimeClass> {
    this.knownInterfaces ??= new Set([
      ...this.interfaces.flatMap((direct) => [direct, ...direct.allInterfaces]),
      ...(this.superclass?.allInterfaces ?? []),
    ]);
    return this.knownInterfaces;
  }

  declaredField(name: string, type?: string): RuntimeField | undefined {
    return this.fields.find((field) => field.name === name && (type === undefined || field.type === type));
  }

  /** Without a descriptor, the first of that name. */
  declaredMethod(name: string, descriptor?: string): RuntimeMethod | undefined {
    const position = this.def?.findMethod(name, descriptor) ?? -1;
    return position < 0 ? undefined : this.methods[position];
  }

  /** A declared or inherited field that the VM relies on. */
  field(name: string): RuntimeField {
    const found = this.declaredField(name) ?? this.superclass?.field(name);
    if (!found) throw new Error(`The class library lacks the field ${name}.`);
    return found;
  }

  /** A declared method that the VM relies on. */
  method(name: string, descriptor?: string): RuntimeMethod {
    const found = this.declaredMethod(name, descriptor);
    if (!found) throw new Error(`The class library lacks ${this.name}.${name}${descriptor ?? ""}.`);
    return found;
  }

  isSubtypeOf(other: RuntimeClass): boolean {
    if (this === other) return true;
    if (other.isInterface) return this.allInterfaces.has(other);
    if (other.component) return !other.component.isPrimitive && (this.component?.isSubtypeOf(other.component) ?? false);
    return this.superclass?.isSubtypeOf(other) ?? false;
  }

  isInPackageOf(other: RuntimeClass): boolean {
    return this.loader === other.loader && packageOf(this.descriptor) === packageOf(other.descriptor);
  }

  private placeFields({ instanceFields, staticFields }: ClassDef): RuntimeField[] {
    const start = this.superclass?.word(ClassRecord.InstanceBytes) ?? ObjectLayout.HeaderBytes;
    const { offsets } = layOutFields(instanceFields, start);
    const fields = instanceFields.map((def, position) => new RuntimeField(this, def, offsets[position]));
    let references = 0;
    let primitives = 0;
    for (const def of staticFields) {
      const address = isReferenceType(def.id.type)
        ? this.word(ClassRecord.StaticReferences) + 4 * references++
        : this.word(ClassRecord.StaticData) + STATIC_PRIMITIVE_BYTES * primitives++;
      fields.push(new RuntimeField(this, def, address));
    }
    return fields;
  }
}

/** Every primitive static takes this much, whatever its type. */
export const STATIC_PRIMITIVE_BYTES = 8;

export const packageOf = (descriptor: string): string => descriptor.slice(0, descriptor.lastIndexOf("/") + 1);
