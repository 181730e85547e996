// A class as a release build describes it: what the runtime and reflection ask of a dex file, without the file.
import { protoOf } from "../../formats/classfile/descriptors.ts";
import type { ClassDef, DexFile } from "../../formats/dex/dex-file.ts";
import type { Annotation, EncodedValue, FieldDef, MethodDef, MethodId } from "../../formats/dex/records.ts";
import type { Address } from "../../heap/views.ts";
import { binaryNameOf } from "../../runtime/classes/names.ts";
import { LeftOutError } from "./left-out.ts";

export type SavedField = readonly [name: string, type: string, accessFlags: number];
export type SavedMethod = readonly [name: string, descriptor: string, accessFlags: number];

export interface SavedClass {
  readonly flags: number;
  readonly superclass?: string | undefined;
  readonly interfaces?: readonly string[] | undefined;
  readonly file?: string | undefined;
  readonly instanceFields?: readonly SavedField[] | undefined;
  readonly staticFields?: readonly SavedField[] | undefined;
  /** In their places, with only the access flags of one that the build does not describe. */
  readonly methods: readonly (SavedMethod | number)[];
  readonly direct: number;
  /** Those that some code can ask for. */
  readonly annotations: readonly Annotation[];
  /** By position, for a class that reflection may look into. */
  readonly members?: MemberAnnotations | undefined;
  /** The record of the class that a generated one belongs to. */
  readonly host?: Address | undefined;
  readonly isTrusted?: boolean | undefined;
  readonly isHidden?: boolean | undefined;
  /** The message of the VerifyError that loading it by name throws. */
  readonly verifyError?: string | undefined;
  /** Static fields whose objects the image has dropped. */
  readonly dropped?: readonly string[] | undefined;
}

export interface MemberAnnotations {
  readonly fields: Readonly<Record<number, Annotation[]>>;
  readonly methods: Readonly<Record<number, Annotation[]>>;
  readonly parameters: Readonly<Record<number, Annotation[][]>>;
}

/** JSON has no longs, infinities, NaN or negative zero, so those values go as text. */
export function encodeSavedClass(saved: SavedClass): string {
  return JSON.stringify(saved, (_key, each) => {
    const isNumber = each?.kind === "long" || each?.kind === "float" || each?.kind === "double";
    return isNumber ? { kind: each.kind, text: Object.is(each.value, -0) ? "-0" : String(each.value) } : each;
  });
}

function decodeSavedClass(json: string): SavedClass {
  if (!json.includes('"text":')) return JSON.parse(json);
  return JSON.parse(json, (_key, each) =>
    each?.text === undefined ? each : { kind: each.kind, value: (each.kind === "long" ? BigInt : Number)(each.text) },
  );
}

class SavedMethodDef implements MethodDef {
  readonly codeOffset = 0;
  private knownId: MethodId | undefined;

  constructor(
    private readonly owner: SavedClassDef,
    readonly index: number,
  ) {}

  get accessFlags(): number {
    const saved = this.owner.saved.methods[this.index];
    return typeof saved === "number" ? saved : saved[2];
  }

  get id(): MethodId {
    this.knownId ??= { owner: this.owner.descriptor, name: this.saved[0], proto: protoOf(this.saved[1]) };
    return this.knownId;
  }

  private get saved(): SavedMethod {
    const saved = this.owner.saved.methods[this.index];
    return typeof saved === "number" ? this.owner.refuse("methods") : saved;
  }
}

export class SavedClassDef implements ClassDef {
  readonly index = 0;
  readonly saved: SavedClass;
  readonly accessFlags: number;
  readonly superclass: string | undefined;
  readonly interfaces: readonly string[];
  readonly sourceFile: string | undefined;
  readonly directMethodCount: number;
  private knownMethods: MethodDef[] | undefined;

  constructor(
    readonly descriptor: string,
    json: string,
  ) {
    this.saved = decodeSavedClass(json);
    this.accessFlags = this.saved.flags;
    this.superclass = this.saved.superclass;
    this.interfaces = this.saved.interfaces ?? [];
    this.sourceFile = this.saved.file;
    this.directMethodCount = this.saved.direct;
  }

  get dex(): DexFile {
    throw new Error(`A release build has no dex file for ${this.descriptor}.`);
  }

  get instanceFields(): FieldDef[] {
    return this.fieldsOf(this.saved.instanceFields, 0);
  }

  get staticFields(): FieldDef[] {
    return this.fieldsOf(this.saved.staticFields, this.saved.instanceFields?.length ?? 0);
  }

  get methods(): readonly MethodDef[] {
    this.knownMethods ??= this.saved.methods.map((_, position) => new SavedMethodDef(this, position));
    return this.knownMethods;
  }

  /** Finds only described methods. The build describes all that a call it knows of could select. */
  findMethod(name: string, descriptor?: string): number {
    return this.saved.methods.findIndex(
      (each) => typeof each !== "number" && each[0] === name && (descriptor ?? each[1]) === each[1],
    );
  }

  /** The build has stored them. */
  staticValues(): EncodedValue[] {
    return [];
  }

  annotations(): Annotation[] {
    return [...this.saved.annotations];
  }

  fieldAnnotations({ index }: FieldDef): Annotation[] {
    return this.members.fields[index] ?? [];
  }

  methodAnnotations({ index }: MethodDef): Annotation[] {
    return this.members.methods[index] ?? [];
  }

  parameterAnnotations({ index }: MethodDef): Annotation[][] {
    return this.members.parameters[index] ?? [];
  }

  refuse(what: string): never {
    const name = binaryNameOf(this.descriptor);
    throw new LeftOutError(`reflection on the ${what} of ${name}`, name);
  }

  private get members(): MemberAnnotations {
    return this.saved.members ?? this.refuse("members");
  }

  private fieldsOf(fields: readonly SavedField[] = [], first: number): FieldDef[] {
    const owner = this.descriptor;
    return fields.map(([name, type, accessFlags], i) => ({ index: first + i, id: { owner, name, type }, accessFlags }));
  }
}
