// Small heap dumps, written in code.
import type { HeapGraph } from "../../src/analysis/graph/heap-graph.ts";
import type { ClassTotals } from "../../src/analysis/graph/histogram.ts";
import { readGraph } from "../../src/analysis/graph/read-graph.ts";
import { type DumpInspection, type InspectOptions, inspect } from "../../src/api/memory/inspect.ts";
import { collectBytes, sourceOfBytes } from "../../src/formats/byte-source.ts";
import {
  bytesOfType,
  type ClassRecord,
  type FieldValue,
  type HeapId,
  type RootKind,
  typeOfDescriptor,
  ValueType,
} from "../../src/formats/hprof/tags.ts";
import { HprofWriter } from "../../src/formats/hprof/writer.ts";

type Values = Record<string, FieldValue>;

export interface ClassOptions {
  readonly extends?: string;
  /** Descriptor letters by name. */
  readonly fields?: Record<string, string>;
  /** Static references. */
  readonly statics?: Record<string, number>;
  /** Leaves its class record out of the file. */
  readonly isMissing?: boolean;
}

/** Class records come last in the file, as they may on ART. */
export class DumpBuilder {
  private readonly classes = new Map<string, ClassRecord>();
  private readonly missing = new Set<string>();
  private readonly steps: ((writer: HprofWriter) => void)[] = [];
  private lastId: number;

  constructor(
    private readonly runtime: "art" | "dalvik" | "jvm" = "art",
    private readonly idBytes: 4 | 8 = 4,
  ) {
    // Eight-byte ids cross a multiple of 2^32, and four-byte ones 2^31.
    this.lastId = (idBytes === 8 ? 8 * 2 ** 32 : 2 ** 31) - 512;
    const header = { shadow$_klass_: "L", shadow$_monitor_: "I" };
    this.defineClass("java.lang.Object", { fields: runtime === "art" ? header : {} });
    const stringFields = {
      art: { count: "I", hash: "I", value: "L" },
      dalvik: { value: "L", hashCode: "I", offset: "I", count: "I" },
      jvm: { value: "L", coder: "B", hash: "I" },
    };
    this.defineClass("java.lang.String", { fields: stringFields[runtime] });
    this.defineClass("java.lang.Object[]");
    this.defineClass("java.lang.ref.Reference", { fields: { referent: "L" } });
    this.defineClass("java.lang.ref.WeakReference", { extends: "java.lang.ref.Reference" });
  }

  newId(): number {
    this.lastId += 64;
    return this.lastId;
  }

  defineClass(name: string, options: ClassOptions = {}): void {
    const parent = this.classes.get(options.extends ?? "java.lang.Object");
    const fields = Object.entries(options.fields ?? {}).map(([name, type]) => ({ name, type: typeOfDescriptor(type) }));
    const statics = Object.entries(options.statics ?? {}).map(([name, value]) => ({
      name,
      type: ValueType.Object,
      value,
    }));
    const ownBytes = fields.reduce((sum, { type }) => sum + bytesOfType(type, 4), 0);
    const instanceBytes = parent ? parent.instanceBytes + ownBytes : 8;
    this.classes.set(name, { id: this.newId(), superId: parent?.id ?? 0, loaderId: 0, instanceBytes, statics, fields });
    if (options.isMissing) this.missing.add(name);
  }

  instance(className: string, values: Values = {}, id = this.newId()): number {
    const cls = this.classes.get(className)!;
    const fields: ClassRecord["fields"][number][] = [];
    for (let owner: ClassRecord | undefined = cls; owner; ) {
      fields.push(...owner.fields);
      const superId: number = owner.superId;
      owner = [...this.classes.values()].find((other) => other.id === superId);
    }
    const all: Values = { shadow$_klass_: cls.id, ...values };
    this.steps.push((writer) => {
      writer.instance(
        id,
        cls.id,
        fields.reduce((sum, { type }) => sum + bytesOfType(type, this.idBytes), 0),
      );
      for (const { name, type } of fields) writer.value(type, all[name] ?? 0);
    });
    return id;
  }

  array(elements: readonly number[], id = this.newId()): number {
    this.steps.push((writer) => writer.objectArray(id, this.classes.get("java.lang.Object[]")!.id, elements));
    return id;
  }

  primitives(type: ValueType, elements: ArrayLike<number>, id = this.newId()): number {
    this.steps.push((writer) => {
      writer.primitiveArray(id, type, elements.length);
      for (let i = 0; i < elements.length; i++) writer.value(type, elements[i]);
    });
    return id;
  }

  bytes(length: number, fill = 0): number {
    return this.primitives(ValueType.Byte, new Uint8Array(length).fill(fill));
  }

  string(text: string): number {
    const units = Array.from({ length: text.length }, (_, index) => text.charCodeAt(index));
    const isAscii = units.every((unit) => unit < 128);
    const id = this.newId();
    const value = this.runtime === "art" ? id + (text === "" ? 8 : 16) : this.newId();
    this.instance("java.lang.String", { value, count: text.length, coder: isAscii ? 0 : 1 }, id);
    if (isAscii && this.runtime !== "dalvik") this.primitives(ValueType.Byte, units, value);
    else if (this.runtime === "jvm") this.primitives(ValueType.Byte, Buffer.from(text, "utf16le"), value);
    else this.primitives(ValueType.Char, units, value);
    return id;
  }

  root(id: number, kind: RootKind = "JNI global"): number {
    this.steps.push((writer) => writer.root({ kind, id }));
    return id;
  }

  heap(heap: HeapId): void {
    this.steps.push((writer) => writer.setHeap(heap));
  }

  build(): Uint8Array {
    return collectBytes((sink) => {
      const dialect = this.runtime === "jvm" ? "standard" : "android";
      const writer = new HprofWriter(sink, { dialect, idBytes: this.idBytes, timeMs: 0 });
      for (const [name, record] of this.classes) writer.declareClass(name, record);
      for (const step of this.steps) step(writer);
      for (const [name, record] of this.classes) if (!this.missing.has(name)) writer.classDump(record);
      writer.end();
    });
  }

  graph(): HeapGraph {
    return readGraph(sourceOfBytes("test.hprof", this.build()));
  }
}

export function nodeWithId(graph: HeapGraph, id: number): number {
  for (let node = 0; node < graph.nodeCount; node++) if (graph.objects.idOf(node) === id) return node;
  throw new Error(`No object has the id ${id}.`);
}

export function inspectBuilt(dump: DumpBuilder, options: InspectOptions = {}): DumpInspection {
  return inspect({ name: "test.hprof", bytes: dump.build() }, options) as DumpInspection;
}

export function totalsOfClass({ classes }: Pick<DumpInspection, "classes">, name: string): ClassTotals {
  return classes.find((row) => row.name === name) ?? { name, instances: 0, shallowBytes: 0, retainedBytes: 0 };
}
