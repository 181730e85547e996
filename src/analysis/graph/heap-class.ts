import { bytesOfType, type ClassRecord, type FieldRecord, ValueType } from "../../formats/hprof/tags.ts";
import { typeNameOf } from "../../runtime/classes/names.ts";

export const CLASS_CLASS = "java.lang.Class";
export const STRING_CLASS = "java.lang.String";
/** ART's name for an object's class pointer. Like a JVM's, which is no field, it is not an edge. */
export const ART_CLASS_FIELD = "shadow$_klass_";

export interface HeapField extends FieldRecord {
  /** Among an instance's values in the file. */
  readonly offset: number;
  readonly isWeak: boolean;
}

export class HeapClass {
  superclass: HeapClass | undefined;
  /** Inherited ones included, in the order of the file. */
  fields: readonly HeapField[] = [];
  /** The fields that are edges. */
  references: readonly HeapField[] = [];
  /** What an instance's values take in the file. */
  valueBytes = 0;
  /** What the VM charges for an instance. */
  instanceBytes = 0;

  constructor(
    readonly index: number,
    /** As in source code: "java.util.Map$Entry[]". */
    readonly name: string,
    /** Absent if the dump lacks it. */
    readonly record: ClassRecord | undefined,
    /** The node of its Class object, or -1. */
    readonly node: number,
  ) {}

  get isArray(): boolean {
    return this.name.endsWith("[]");
  }

  /** A subclass's field hides one of the same name further up. */
  field(name: string): HeapField | undefined {
    return this.fields.find((field) => field.name === name);
  }

  extends(name: string): boolean {
    let cls: HeapClass | undefined = this;
    while (cls !== undefined && cls.name !== name) cls = cls.superclass;
    return cls !== undefined;
  }

  /** Call once the superclass is laid out. */
  layOut(superclass: HeapClass | undefined, idBytes: number): void {
    this.superclass = superclass;
    const isReference = this.name === "java.lang.ref.Reference";
    const own = (this.record?.fields ?? []).map((field) => ({
      ...field,
      isWeak: isReference && field.name === "referent",
    }));
    this.fields = [...own, ...(superclass?.fields ?? [])].map(({ name, type, isWeak }) => {
      const offset = this.valueBytes;
      this.valueBytes += bytesOfType(type, idBytes);
      return { name, type, offset, isWeak };
    });
    this.references = this.fields.filter(({ type, name }) => type === ValueType.Object && name !== ART_CLASS_FIELD);
  }
}

/** Android writes "java.lang.String[]" where a JVM writes "[Ljava/lang/String;". */
export function sourceNameOf(spelling: string): string {
  if (/^\[{1,255}([ZBCSIJFD]|L.+;)$/.test(spelling)) return typeNameOf(spelling);
  // With either of these it is no internal name, so its slashes are its own.
  return /[.<]/.test(spelling) ? spelling : spelling.replaceAll("/", ".");
}
