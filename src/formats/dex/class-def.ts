import { Access } from "./access-flags.ts";
import {
  classAnnotationsOffset,
  DirectoryList,
  memberAnnotationsOffset,
  readAnnotationSet,
  readParameterAnnotations,
} from "./annotations.ts";
import { Cursor, u32At } from "./cursor.ts";
import type { DexFile } from "./dex-file.ts";
import { readEncodedArray } from "./encoded-values.ts";
import type { Annotation, EncodedValue, FieldDef, MethodDef, MethodId } from "./records.ts";

const NO_INDEX = 0xffffffff;
const MAX_INTERFACES = 0xffff;

/** Byte offsets in a class_def_item. */
const enum Slot {
  AccessFlags = 4,
  Superclass = 8,
  Interfaces = 12,
  SourceFile = 16,
  Annotations = 20,
  ClassData = 24,
  StaticValues = 28,
}

interface Members {
  readonly staticFields: readonly FieldDef[];
  readonly instanceFields: readonly FieldDef[];
  readonly methods: readonly MethodDef[];
  readonly directMethodCount: number;
}

const NO_MEMBERS: Members = { staticFields: [], instanceFields: [], methods: [], directMethodCount: 0 };

/** Most methods of a class are never asked for their name, so `id` is read on demand. */
class LazyMethodDef implements MethodDef {
  private knownId: MethodId | undefined;

  constructor(
    private readonly dex: DexFile,
    readonly index: number,
    readonly accessFlags: number,
    readonly codeOffset: number,
  ) {}

  get id(): MethodId {
    this.knownId ??= this.dex.method(this.index);
    return this.knownId;
  }
}

/** What a release build also supplies, without a dex file behind it. */
export type ClassDef = Pick<DexClassDef, keyof DexClassDef>;

export class DexClassDef {
  readonly descriptor: string;
  readonly accessFlags: number;
  /** Undefined only for java.lang.Object. */
  readonly superclass: string | undefined;
  readonly interfaces: readonly string[];
  private parsedMembers: Members | undefined;

  constructor(
    readonly dex: DexFile,
    readonly index: number,
    private readonly offset: number,
  ) {
    const superclassIndex = this.slot(Slot.Superclass);
    this.descriptor = dex.type(u32At(dex.bytes, offset));
    this.accessFlags = this.slot(Slot.AccessFlags);
    this.superclass = superclassIndex === NO_INDEX ? undefined : dex.type(superclassIndex);
    this.interfaces = dex.typeList(this.slot(Slot.Interfaces), MAX_INTERFACES);
    if (!dex.trusted) this.checkSupertypes();
  }

  get sourceFile(): string | undefined {
    const index = this.slot(Slot.SourceFile);
    return index === NO_INDEX ? undefined : this.dex.string(index);
  }

  get staticFields(): readonly FieldDef[] {
    return this.members().staticFields;
  }

  get instanceFields(): readonly FieldDef[] {
    return this.members().instanceFields;
  }

  /** The direct methods, then the virtual ones. */
  get methods(): readonly MethodDef[] {
    return this.members().methods;
  }

  get directMethodCount(): number {
    return this.members().directMethodCount;
  }

  /** The position in `methods`, or -1. Without a descriptor, the first of that name. Decodes only a few names. */
  findMethod(name: string, descriptor?: string): number {
    const { methods, directMethodCount } = this.members();
    const direct = this.searchMethods(0, directMethodCount, name, descriptor);
    return direct >= 0 ? direct : this.searchMethods(directMethodCount, methods.length, name, descriptor);
  }

  /** The initial values of the first static fields, in order. Each has its field's type; the other fields start as zero. */
  staticValues(): EncodedValue[] {
    const offset = this.slot(Slot.StaticValues);
    if (offset === 0) return [];
    const values = readEncodedArray(this.dex, new Cursor(this.dex, offset));
    if (!this.dex.trusted) this.checkStaticValues(values);
    return values;
  }

  annotations(): Annotation[] {
    return readAnnotationSet(this.dex, classAnnotationsOffset(this.dex, this.annotationsDirectory));
  }

  fieldAnnotations(field: FieldDef): Annotation[] {
    return readAnnotationSet(this.dex, this.annotationsOffset(DirectoryList.Fields, field.index));
  }

  methodAnnotations(method: MethodDef): Annotation[] {
    return readAnnotationSet(this.dex, this.annotationsOffset(DirectoryList.Methods, method.index));
  }

  /** Empty if no parameter is annotated. Compilers may leave out the parameters that they add themselves. */
  parameterAnnotations(method: MethodDef): Annotation[][] {
    return readParameterAnnotations(this.dex, this.annotationsOffset(DirectoryList.Parameters, method.index));
  }

  private slot(slot: Slot): number {
    return u32At(this.dex.bytes, this.offset + slot);
  }

  private get annotationsDirectory(): number {
    return this.dex.annotationsDirectory(this.slot(Slot.Annotations));
  }

  private annotationsOffset(list: DirectoryList, memberIndex: number): number {
    return memberAnnotationsOffset(this.dex, this.annotationsDirectory, list, memberIndex);
  }

  /** The direct and the virtual methods are each sorted by name. */
  private searchMethods(start: number, end: number, name: string, descriptor: string | undefined): number {
    const { dex, methods } = this;
    let low = start;
    for (let high = end; low < high; ) {
      const middle = (low + high) >>> 1;
      if (dex.methodName(methods[middle].index) < name) low = middle + 1;
      else high = middle;
    }
    for (; low < end && dex.methodName(methods[low].index) === name; low++) {
      if (descriptor === undefined || methods[low].id.proto.descriptor === descriptor) return low;
    }
    return -1;
  }

  private members(): Members {
    this.parsedMembers ??= this.readMembers();
    return this.parsedMembers;
  }

  private readMembers(): Members {
    const offset = this.slot(Slot.ClassData);
    if (offset === 0) return NO_MEMBERS;
    const cursor = new Cursor(this.dex, offset);
    const staticCount = cursor.uleb();
    const instanceCount = cursor.uleb();
    const directMethodCount = cursor.uleb();
    const virtualCount = cursor.uleb();
    const staticFields = this.readFields(cursor, staticCount);
    const instanceFields = this.readFields(cursor, instanceCount);
    const methods: MethodDef[] = [];
    this.readMethods(cursor, directMethodCount, methods);
    this.readMethods(cursor, virtualCount, methods);
    const members = { staticFields, instanceFields, methods, directMethodCount };
    if (!this.dex.trusted) this.checkMembers(members);
    return members;
  }

  private readFields(cursor: Cursor, count: number): FieldDef[] {
    const fields: FieldDef[] = [];
    for (let i = 0, index = 0; i < count; i++) {
      index += cursor.uleb();
      fields.push({ index, id: this.dex.field(index), accessFlags: cursor.uleb() });
    }
    return fields;
  }

  private readMethods(cursor: Cursor, count: number, methods: MethodDef[]): void {
    for (let i = 0, index = 0; i < count; i++) {
      index += cursor.uleb();
      methods.push(new LazyMethodDef(this.dex, index, cursor.uleb(), cursor.uleb()));
    }
  }

  private fail(cause: string): never {
    return this.dex.fail(`class ${this.descriptor} ${cause}`);
  }

  private checkSupertypes(): void {
    if (this.superclass === undefined && this.descriptor !== "Ljava/lang/Object;") this.fail("has no superclass");
    for (const type of [this.descriptor, this.superclass ?? this.descriptor, ...this.interfaces]) {
      if (!type.startsWith("L")) this.fail(`uses ${type} as a class`);
    }
  }

  /** The linker relies on these: it lays members out by their list, and calls them by their flags. */
  private checkMembers({ staticFields, instanceFields, methods, directMethodCount }: Members): void {
    const fields = [...staticFields, ...instanceFields];
    for (const members of [fields, methods]) {
      if (new Set(members.map((member) => member.index)).size < members.length) this.fail("defines a member twice");
      for (const { id } of members) if (id.owner !== this.descriptor) this.fail(`defines a member of ${id.owner}`);
    }
    fields.forEach(({ id, accessFlags }, i) => {
      if (((accessFlags & Access.Static) !== 0) !== i < staticFields.length) this.fail(`misfiles the field ${id.name}`);
    });
    methods.forEach(({ id, accessFlags, codeOffset }, i) => {
      const isDirect = (accessFlags & (Access.Static | Access.Private)) !== 0 || id.name.startsWith("<");
      if (isDirect !== i < directMethodCount) this.fail(`misfiles the method ${id.name}`);
      if (((accessFlags & (Access.Abstract | Access.Native)) !== 0) !== (codeOffset === 0)) {
        this.fail(`has ${codeOffset === 0 ? "no code for the" : "code for the abstract or native"} method ${id.name}`);
      }
      if (i > 0 && i !== directMethodCount && id.name < methods[i - 1].id.name) this.fail("has unsorted methods");
      if (!hasFittingName(id, accessFlags)) this.fail(`has a malformed constructor ${id.name}${id.proto.descriptor}`);
    });
  }

  private checkStaticValues(values: readonly EncodedValue[]): void {
    if (values.length > this.staticFields.length) this.fail("has more initial values than static fields");
    values.forEach(({ kind }, i) => {
      const { name, type } = this.staticFields[i].id;
      const fits = kind === "null" ? type.length > 1 : FIELD_TYPES_OF_VALUE[kind]?.includes(type);
      if (!fits) this.fail(`gives the field ${name} of type ${type} an initial value of kind ${kind}`);
    });
  }
}

function hasFittingName({ name, proto }: MethodId, accessFlags: number): boolean {
  if (!name.startsWith("<")) return true;
  const isStatic = (accessFlags & Access.Static) !== 0;
  return isStatic ? name === "<clinit>" && proto.shorty === "V" : name === "<init>" && proto.returnType === "V";
}

const OBJECT = "Ljava/lang/Object;";
const SERIALIZABLE = "Ljava/io/Serializable;";

/** Code trusts a field's declared type, so an initial value must have it. */
const FIELD_TYPES_OF_VALUE: Partial<Record<EncodedValue["kind"], readonly string[]>> = {
  boolean: ["Z"],
  byte: ["B"],
  short: ["S"],
  char: ["C"],
  int: ["I"],
  long: ["J"],
  float: ["F"],
  double: ["D"],
  string: ["Ljava/lang/String;", "Ljava/lang/CharSequence;", "Ljava/lang/Comparable;", SERIALIZABLE, OBJECT],
  type: ["Ljava/lang/Class;", "Ljava/lang/reflect/Type;", SERIALIZABLE, OBJECT],
  "method-type": ["Ljava/lang/invoke/MethodType;", SERIALIZABLE, OBJECT],
  "method-handle": ["Ljava/lang/invoke/MethodHandle;", OBJECT],
};
