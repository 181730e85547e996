// Two passes over an hprof file. The first numbers the objects, since a reference may precede its target and an
// instance its class. The second turns references into edges.

import type { ByteSource } from "../../formats/byte-source.ts";
import { InputError } from "../../formats/errors.ts";
import { HprofScanner } from "../../formats/hprof/scanner.ts";
import { Symbols } from "../../formats/hprof/symbols.ts";
import { bytesOfType, HeapId, HeapTag, type RootRecord } from "../../formats/hprof/tags.ts";
import { MAX_DUMP_BYTES, MAX_DUMP_OBJECTS, MAX_DUMP_REFERENCES } from "../../formats/limits.ts";
import { formatFrame, type Mapping } from "../../formats/r8-mapping.ts";
import { DumpClasses } from "./dump-classes.ts";
import { CLASS_CLASS, type HeapClass, sourceNameOf } from "./heap-class.ts";
import { type DumpFlaws, type GraphRoot, type HeapGraph, type HeapRun, SIZE_UNIT_BYTES } from "./heap-graph.ts";
import { IdTable, NO_NODE } from "./id-table.ts";
import { ObjectCursor } from "./object-cursor.ts";
import { classReferences, ObjectReader } from "./object-reader.ts";
import { Scratch } from "./scratch.ts";
import { artStringBytes } from "./size-model.ts";

/** An empty primitive array's record. */
const MIN_OBJECT_BYTES = 14;
/** A JVM compresses references if its heap is below 32 GiB, and then puts it below this address. */
const COMPRESSED_HEAP_END = 2 ** 40;

export function readGraph(source: ByteSource, mapping?: Mapping): HeapGraph {
  if (source.sizeBytes > MAX_DUMP_BYTES) throw tooLarge(source.name, "is larger than 16 GiB");
  return new GraphReader(source, mapping).read();
}

function tooLarge(name: string, problem: string): InputError {
  return new InputError("hprof-too-large", {
    problem: `${name} ${problem}.`,
    remedy: "Take a dump of a smaller heap.",
  });
}

class GraphReader {
  private readonly scanner: HprofScanner;
  private readonly cursor: ObjectCursor;
  private readonly symbols: Symbols;
  private readonly ids: IdTable;
  private readonly rootRecords: RootRecord[] = [];
  private readonly classStarts = new Map<number, number>();
  private readonly heapRuns: HeapRun[] = [];
  private readonly flaws: DumpFlaws = {
    isCutShort: false,
    hasLaterDump: false,
    damagedBytes: 0,
    danglingReferences: 0,
    objectsWithoutClass: 0,
  };
  private edges = new Int32Array(0);
  private edgeCount = 0;

  constructor(
    private readonly source: ByteSource,
    private readonly mapping: Mapping | undefined,
  ) {
    this.scanner = new HprofScanner(source);
    this.cursor = new ObjectCursor(this.scanner);
    this.symbols = new Symbols(this.scanner.window);
    // These arrays are as long as the file allows. Only the pages that get written take memory.
    this.ids = new IdTable(Math.min(Math.ceil(source.sizeBytes / MIN_OBJECT_BYTES), MAX_DUMP_OBJECTS) + 2);
  }

  read(): HeapGraph {
    const { scanner, source, flaws, heapRuns } = this;
    const { nodeCount, lastId } = this.numberObjects();
    if (nodeCount === 0) {
      throw new InputError("hprof-empty", {
        problem: `${source.name} ${flaws.damagedBytes > 0 ? "is damaged" : "ends"} before its first object.`,
        remedy: "Wait until the dump is fully written, then copy it again.",
      });
    }
    const scratch = new Scratch(nodeCount + 2);
    this.ids.seal(scratch);
    const classes = new DumpClasses(
      scanner,
      this.symbols,
      this.classStarts,
      lastId < COMPRESSED_HEAP_END,
      this.mapping,
    );
    const columns = this.linkObjects(classes, nodeCount);
    const roots = this.linkRoots(classes);
    this.ids.release(scratch);
    const objects = new ObjectReader(this.cursor);
    objects.graph = {
      name: source.name,
      runtime: classes.runtime,
      sizes: classes.sizes,
      nodeCount,
      classes: classes.all,
      classesByNode: classes.byNode,
      ...columns,
      edges: this.edges.subarray(0, this.edgeCount),
      roots,
      heapRuns,
      flaws,
      objects,
      scratch,
    };
    return objects.graph;
  }

  private numberObjects(): { nodeCount: number; lastId: number } {
    const { scanner, cursor, ids, flaws, heapRuns } = this;
    let heap = HeapId.App;
    let runHeap = -1;
    let lastId = 0;
    scanner.listener = {
      record: (tag, position, length) => this.symbols.add(tag, position, length),
      root: (root) => this.rootRecords.push(root),
      heap: (id) => (heap = id === HeapId.Zygote || id === HeapId.Image ? id : HeapId.App),
      damaged: (_, skippedBytes) => (flaws.damagedBytes += skippedBytes),
    };
    while (cursor.next()) {
      if (cursor.node === MAX_DUMP_OBJECTS)
        throw tooLarge(this.source.name, `has more than ${MAX_DUMP_OBJECTS} objects`);
      ids.add(scanner.id);
      lastId = scanner.id;
      if (scanner.tag === HeapTag.Class) this.classStarts.set(cursor.node, scanner.start);
      if (heap !== runHeap) heapRuns.push({ start: cursor.node, heap });
      runHeap = heap;
    }
    scanner.listener = undefined;
    flaws.isCutShort = scanner.isCutShort;
    flaws.hasLaterDump = scanner.hasLaterDump;
    return { nodeCount: cursor.node + 1, lastId };
  }

  private linkObjects(
    classes: DumpClasses,
    nodeCount: number,
  ): Pick<HeapGraph, "classIndices" | "units" | "firstEdges"> {
    const { scanner, cursor } = this;
    const { sizes } = classes;
    const classClass = classes.named(CLASS_CLASS);
    let classIndices: HeapGraph["classIndices"] = new Uint16Array(nodeCount);
    const units = new Uint32Array(nodeCount);
    const firstEdges = new Int32Array(nodeCount + 1);
    this.edges = new Int32Array(
      Math.min(Math.ceil(this.source.sizeBytes / scanner.window.idBytes), MAX_DUMP_REFERENCES),
    );
    let totalBytes = 0;
    cursor.forget();
    cursor.moveTo(0);
    for (let node = 0; node < nodeCount; node++) {
      let cls: HeapClass;
      let bytes: number;
      if (scanner.tag === HeapTag.Instance) {
        cls = classes.withId(scanner.classId);
        bytes = cls.instanceBytes || sizes.array(1, scanner.length, false);
        this.linkInstance(cls);
      } else if (scanner.tag === HeapTag.ObjectArray) {
        cls = classes.withId(scanner.classId);
        bytes = sizes.array(sizes.referenceBytes, scanner.length, false);
        this.linkElements();
      } else if (scanner.tag === HeapTag.Class) {
        const described = classes.byNode.get(node)!;
        cls = classClass;
        bytes = sizes.classObject(described.record!.statics);
        for (const { id } of classReferences(described)) this.addEdge(id, false);
      } else {
        cls = classes.arrayOf(scanner.elementType);
        bytes = sizes.array(bytesOfType(scanner.elementType, 0), scanner.length, true);
      }
      cursor.next();
      if (cursor.skippedCharacterBytes >= 0) bytes = artStringBytes(cursor.skippedCharacterBytes);
      if (cls.index > 0xffff && classIndices instanceof Uint16Array) classIndices = Int32Array.from(classIndices);
      classIndices[node] = cls.index;
      units[node] = bytes / SIZE_UNIT_BYTES;
      firstEdges[node + 1] = this.edgeCount;
      totalBytes += bytes;
    }
    cursor.forget();
    if (this.edgeCount > MAX_DUMP_REFERENCES)
      throw tooLarge(this.source.name, `has more than ${MAX_DUMP_REFERENCES} references`);
    if (totalBytes >= 2 ** 32 * SIZE_UNIT_BYTES)
      throw tooLarge(this.source.name, "describes 32 GiB of objects or more");
    return { classIndices, units, firstEdges };
  }

  private linkInstance({ references, valueBytes, record }: HeapClass): void {
    const { window, dataStart, length } = this.scanner;
    if (length !== valueBytes || record === undefined) this.flaws.objectsWithoutClass++;
    const at = window.locate(dataStart, length);
    for (let i = 0; i < references.length; i++) {
      const { offset, isWeak } = references[i];
      if (offset + window.idBytes > length) break;
      const id = window.idAt(at + offset);
      if (id !== 0) this.addEdge(id, isWeak);
    }
  }

  private linkElements(): void {
    const { window, dataStart, length } = this.scanner;
    const { idBytes } = window;
    for (let index = 0; index < length; index++) {
      const id = window.idAt(window.locate(dataStart + index * idBytes, idBytes));
      if (id !== 0) this.addEdge(id, false);
    }
  }

  private addEdge(id: number, isWeak: boolean): void {
    const node = this.ids.find(id);
    if (node === NO_NODE && id !== this.cursor.inlineId) this.flaws.danglingReferences++;
    this.edges[this.edgeCount++] = isWeak ? -2 - node : node;
  }

  /** Classes come first, so that of two paths of one length the one from a static field is found. */
  private linkRoots(classes: DumpClasses): GraphRoot[] {
    const threads = new Map(
      this.rootRecords.filter(({ kind }) => kind === "thread").map((root) => [root.threadSerial, root]),
    );
    const roots: GraphRoot[] = [...classes.byNode.keys()].map((node) => ({ node, kind: "class", thread: NO_NODE }));
    for (const { kind, id, threadSerial, detail } of this.rootRecords) {
      if (kind === "unreachable" || id === 0) continue;
      const node = this.ids.find(id);
      if (node === NO_NODE) this.flaws.danglingReferences++;
      if (node === NO_NODE || classes.byNode.has(node)) continue;
      const thread = kind === "thread" ? undefined : threads.get(threadSerial);
      const frame = thread && detail !== undefined ? this.describeFrame(thread.detail!, detail) : undefined;
      roots.push({ node, kind, thread: thread ? this.ids.find(thread.id) : NO_NODE, frame });
    }
    return roots;
  }

  private describeFrame(traceSerial: number, depth: number): string | undefined {
    const frame = this.symbols.frame(traceSerial, depth);
    if (frame === undefined) return undefined;
    const named = { ...frame, className: sourceNameOf(frame.className) };
    return formatFrame(this.mapping?.retrace(named).at(-1) ?? named);
  }
}
