import { InputError } from "../../formats/errors.ts";
import type { HprofScanner } from "../../formats/hprof/scanner.ts";
import type { Symbols } from "../../formats/hprof/symbols.ts";
import { type ClassRecord, TYPE_LETTERS, type ValueType } from "../../formats/hprof/tags.ts";
import { MAX_DUMP_FIELDS } from "../../formats/limits.ts";
import type { Mapping } from "../../formats/r8-mapping.ts";
import { PRIMITIVE_NAMES } from "../../runtime/classes/names.ts";
import { ART_CLASS_FIELD, HeapClass, sourceNameOf } from "./heap-class.ts";
import { type DumpRuntime, type SizeModel, sizeModelOf } from "./size-model.ts";

const CACHE_SLOTS = 4096;

/** The classes of a dump. Those that its objects need and it lacks are made up, without fields. */
export class DumpClasses {
  readonly all: HeapClass[] = [];
  readonly byNode = new Map<number, HeapClass>();
  readonly runtime: DumpRuntime;
  readonly sizes: SizeModel;

  private readonly byId = new Map<number, HeapClass>();
  private readonly byName = new Map<string, HeapClass>();
  private readonly byElementType: HeapClass[] = [];
  // A Map would box the id of every object's class.
  private readonly cachedIds = new Float64Array(CACHE_SLOTS).fill(-1);
  private readonly cachedIndices = new Int32Array(CACHE_SLOTS);

  /** @param starts Where each class record is in the file, by node. */
  constructor(
    private readonly scanner: HprofScanner,
    private readonly symbols: Symbols,
    starts: ReadonlyMap<number, number>,
    isCompressed: boolean,
    private readonly mapping: Mapping | undefined,
  ) {
    for (const [node, start] of starts) {
      const record = scanner.classAt(start, symbols);
      this.byNode.set(node, this.add(record.id, record, node));
    }
    this.layOutAll();
    const isArt = this.byName.get("java.lang.Object")?.field(ART_CLASS_FIELD) !== undefined;
    // hprof-conv changes the version, so Dalvik is also known by a class that only Android has.
    const isAndroid = scanner.version === "1.0.3" || this.byName.has("dalvik.system.VMRuntime");
    this.runtime = isArt ? "art" : isAndroid ? "dalvik" : "jvm";
    this.sizes = sizeModelOf(this.runtime, scanner.window.idBytes, isCompressed);
    for (const cls of this.all) cls.instanceBytes = this.sizes.instance(cls.record!.instanceBytes, cls.fields);
  }

  withId(id: number): HeapClass {
    const slot = (id >>> 3) & (CACHE_SLOTS - 1);
    if (this.cachedIds[slot] !== id) {
      this.cachedIds[slot] = id;
      this.cachedIndices[slot] = (this.byId.get(id) ?? this.add(id, undefined, -1)).index;
    }
    return this.all[this.cachedIndices[slot]];
  }

  named(name: string): HeapClass {
    return this.byName.get(name) ?? this.register(new HeapClass(this.all.length, name, undefined, -1));
  }

  arrayOf(type: ValueType): HeapClass {
    this.byElementType[type] ??= this.named(`${PRIMITIVE_NAMES[TYPE_LETTERS[type]]}[]`);
    return this.byElementType[type];
  }

  private add(id: number, record: ClassRecord | undefined, node: number): HeapClass {
    const { mapping } = this;
    const spelling = this.symbols.className(id);
    const name = spelling === undefined ? `(unknown class 0x${id.toString(16)})` : sourceNameOf(spelling);
    const renamed = <Field extends { name: string }>(fields: readonly Field[]): Field[] =>
      fields.map((field) => ({ ...field, name: mapping!.fieldName(name, field.name) }));
    const restored =
      record && mapping ? { ...record, statics: renamed(record.statics), fields: renamed(record.fields) } : record;
    const cls = new HeapClass(this.all.length, mapping?.className(name) ?? name, restored, node);
    if (!this.byId.has(id)) this.byId.set(id, cls);
    return this.register(cls);
  }

  private register(cls: HeapClass): HeapClass {
    this.all.push(cls);
    if (!this.byName.has(cls.name)) this.byName.set(cls.name, cls);
    return cls;
  }

  /** Superclasses first. A cycle among them is cut where it closes. */
  private layOutAll(): void {
    const { window } = this.scanner;
    const seen = new Set<HeapClass>();
    const done = new Set<HeapClass | undefined>();
    const superclassOf = (cls: HeapClass): HeapClass | undefined => this.byId.get(cls.record!.superId);
    let fieldCount = 0;
    for (const first of this.all) {
      const chain: HeapClass[] = [];
      for (let cls: HeapClass | undefined = first; cls && !seen.has(cls); cls = superclassOf(cls)) {
        seen.add(cls);
        chain.push(cls);
      }
      for (const cls of chain.reverse()) {
        cls.layOut(done.has(superclassOf(cls)) ? superclassOf(cls) : undefined, window.idBytes);
        done.add(cls);
        fieldCount += cls.fields.length;
        if (fieldCount <= MAX_DUMP_FIELDS) continue;
        throw new InputError("hprof-too-large", {
          problem: `The classes of ${window.source.name} have more than ${MAX_DUMP_FIELDS} fields, counting inherited ones.`,
          remedy: "The file is probably damaged. Take a new dump.",
        });
      }
    }
  }
}
