import { stringOfUnits } from "../../formats/dex/modified-utf8.ts";
import { bytesOfType, type FieldValue, HeapTag, ValueType } from "../../formats/hprof/tags.ts";
import { MAX_SPAN_BYTES } from "../../formats/hprof/window.ts";
import type { HeapClass, HeapField } from "./heap-class.ts";
import { classOf, type HeapGraph, targetOf } from "./heap-graph.ts";
import { NO_NODE } from "./id-table.ts";
import type { ObjectCursor } from "./object-cursor.ts";

/** Primitive elements, as a stretch of the file. */
export interface Contents {
  readonly position: number;
  readonly length: number;
  readonly type: ValueType;
}

/** A field's name, or an element's index. */
export type EdgeName = string | number;

/** The references of a Class object, in the order of its edges. */
export function classReferences({ record }: HeapClass): { name: string; id: number }[] {
  const { statics, superId, loaderId } = record!;
  return [
    ...statics
      .filter(({ type }) => type === ValueType.Object)
      .map(({ name, value }) => ({ name, id: value as number })),
    { name: "<superclass>", id: superId },
    { name: "<loader>", id: loaderId },
  ].filter(({ id }) => id !== 0);
}

/** Reads from the file what the graph does not keep. Reading nodes in ascending order reads the file in order. */
export class ObjectReader {
  /** Set once the graph, which holds this reader, exists. */
  graph!: HeapGraph;

  constructor(private readonly cursor: ObjectCursor) {}

  /** In a snapshot of a VM, the object's address. */
  idOf(node: number): number {
    return this.cursor.moveTo(node).id;
  }

  /** Of an array. */
  lengthOf(node: number): number {
    return this.cursor.moveTo(node).length;
  }

  /** A primitive field's value. Undefined if the object lacks the field. */
  valueOf(node: number, field: HeapField | string | undefined): FieldValue | undefined {
    const found = typeof field === "string" ? classOf(this.graph, node).field(field) : field;
    const { window, dataStart, length, tag } = this.cursor.moveTo(node);
    if (found === undefined || tag !== HeapTag.Instance) return undefined;
    const bytes = bytesOfType(found.type, window.idBytes);
    if (found.offset + bytes > length) return undefined;
    return window.valueAt(window.locate(dataStart + found.offset, bytes), found.type);
  }

  /** What a field holds, strongly or weakly; or -1. */
  follow(node: number, name: string): number {
    let found = NO_NODE;
    if (node === NO_NODE) return found;
    this.forEachEdge(node, (edge, edgeName) => {
      if (edgeName === name) found = targetOf(edge);
      return edgeName !== name;
    });
    return found;
  }

  /** Visits a node's edges with their names, for as long as `visit` answers true. `visit` must not read objects. */
  forEachEdge(node: number, visit: (edge: number, name: EdgeName) => boolean): void {
    const { edges, firstEdges, classesByNode } = this.graph;
    let edge = firstEdges[node];
    const end = firstEdges[node + 1];
    if (edge === end) return;
    const { window, dataStart, length, tag } = this.cursor.moveTo(node);
    const { idBytes } = window;
    const idAt = (offset: number): number => window.idAt(window.locate(dataStart + offset, idBytes));
    if (tag === HeapTag.Class) {
      classReferences(classesByNode.get(node)!).every(({ name }) => visit(edges[edge++], name));
    } else if (tag === HeapTag.ObjectArray) {
      for (let index = 0; index < length && edge < end; index++) {
        if (idAt(index * idBytes) !== 0 && !visit(edges[edge++], index)) return;
      }
    } else {
      for (const { name, offset } of classOf(this.graph, node).references) {
        if (edge === end || (idAt(offset) !== 0 && !visit(edges[edge++], name))) return;
      }
    }
  }

  /** Of a primitive array, or of a string that holds its characters itself. */
  contentsOf(node: number): Contents | undefined {
    const scanner = this.cursor.moveTo(node);
    if (scanner.tag === HeapTag.Instance && !this.cursor.moveToCharacters()) return undefined;
    if (scanner.tag !== HeapTag.PrimitiveArray) return undefined;
    return { position: scanner.dataStart, length: scanner.length, type: scanner.elementType };
  }

  /** Each piece is valid only during its visit. */
  forEachPiece(
    { position, length, type }: Contents,
    visit: (view: DataView, start: number, end: number) => void,
  ): void {
    const { window } = this.cursor.scanner;
    const end = position + length * bytesOfType(type, 0);
    for (let at = position; at < end; at += MAX_SPAN_BYTES) {
      const count = Math.min(MAX_SPAN_BYTES, end - at);
      const start = window.locate(at, count);
      visit(window.view, start, start + count);
    }
  }

  /** The first `maxLength` elements. */
  elementsOf({ position, length, type }: Contents, maxLength: number): FieldValue[] {
    const { window } = this.cursor.scanner;
    const bytes = bytesOfType(type, 0);
    return Array.from({ length: Math.min(length, maxLength) }, (_, index) =>
      window.valueAt(window.locate(position + index * bytes, bytes), type),
    );
  }

  /** The start of a String or a char[], in any VM's layout. Undefined if the dump lacks the characters. */
  textOf(node: number, maxLength = 200): string | undefined {
    if (node === NO_NODE) return undefined;
    const array = this.follow(node, "value");
    const [offset, count, coder] = ["offset", "count", "coder"].map((name) => this.valueOf(node, name));
    const contents = this.contentsOf(array === NO_NODE ? node : array);
    if (contents === undefined) return undefined;
    const { type, length } = contents;
    // Old strings are a stretch of an array that others may share.
    const skipped = Math.min(Math.max(0, Number(offset ?? 0)), length);
    const wanted = Math.min(length - skipped, offset === undefined ? length : Number(count ?? 0));
    const stretch = { type, position: contents.position + skipped * bytesOfType(type, 0), length: wanted };
    const units = this.elementsOf(stretch, coder === 1 ? 2 * maxLength : maxLength).map(Number);
    if (type !== ValueType.Byte) return stringOfUnits(Uint16Array.from(units));
    if (coder !== 1) return stringOfUnits(Uint8Array.from(units));
    return new TextDecoder("utf-16le").decode(Uint8Array.from(units));
  }
}
