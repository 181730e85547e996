import type { RuntimeClass } from "../classes/class.ts";
import { Line } from "../classes/linker.ts";
import type { RuntimeMethod } from "../classes/members.ts";
import { MethodRecord } from "../layout.ts";
import type { Position } from "../tiers.ts";
import {
  chunkTablePart,
  type Failure,
  type MethodTable,
  OWN_METHOD,
  type PartReader,
  placeOfCodeWord,
} from "./format.ts";
import { Table, valueAt } from "./table.ts";

const NONE: readonly never[] = [];

export const registersOf = ({ owner, record }: RuntimeMethod): number =>
  owner.views.u16[(record + MethodRecord.Registers) >> 1];

/** Answers what, in other runs, the linker reads from dex code. */
export class MethodTables {
  private readonly chunks: Table[] = [];
  private readonly tables = new Map<RuntimeMethod, MethodTable>();

  constructor(private readonly readPart: PartReader) {}

  referencesAt({ method, index }: Position): readonly number[] {
    return valueAt(this.tableOf(method).references, index) ?? NONE;
  }

  handlerAt({ method, index }: Position, exception: RuntimeClass): number {
    for (const [record, target] of valueAt(this.tableOf(method).handlers, index) ?? NONE) {
      if (record === 0) return target;
      for (let cls: RuntimeClass | undefined = exception; cls; cls = cls.superclass) {
        if (cls.record === record) return target;
      }
    }
    return -1;
  }

  takesException({ method, index }: Position): boolean {
    return this.tableOf(method).takers?.includes(index) ?? false;
  }

  lineAt({ method, index }: Position): number {
    if (method.isNative) return Line.Native;
    return index < 0 ? Line.Unknown : (valueAt(this.tableOf(method).lines, index) ?? Line.Unknown);
  }

  describeNullAccess({ method, index }: Position): string {
    return valueAt(this.tableOf(method).nullMessages, index)!.replace(OWN_METHOD, () => String(method));
  }

  failureAt({ method, index }: Position): Failure {
    return valueAt(this.tableOf(method).failures, index)!;
  }

  frameSizeOf(method: RuntimeMethod): { registers: number; outs: number } {
    const outs = method.word(MethodRecord.Code) === 0 ? 0 : this.tableOf(method).outs;
    return { registers: registersOf(method), outs };
  }

  private tableOf(method: RuntimeMethod): MethodTable {
    let table = this.tables.get(method);
    if (!table) {
      const { chunk, line } = placeOfCodeWord(method.word(MethodRecord.Code));
      this.chunks[chunk] ??= new Table(this.readPart(chunkTablePart(chunk)));
      table = this.chunks[chunk].read<MethodTable>(line);
      this.tables.set(method, table);
    }
    return table;
  }
}
