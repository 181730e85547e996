import type { StackFrame } from "../r8-mapping.ts";
import { Tag } from "./tags.ts";
import type { DumpWindow } from "./window.ts";

/** A class file cannot hold a longer name. */
const MAX_NAME_BYTES = 0xffff;

/** The names and stack traces of a dump. Most are never used, so only their places are kept. */
export class Symbols {
  private readonly stringPositions = new Map<number, number>();
  private readonly decoded = new Map<number, string>();
  private readonly classNameIds = new Map<number, number>();
  private readonly classIdsBySerial = new Map<number, number>();
  private readonly framePositions = new Map<number, number>();
  private readonly tracePositions = new Map<number, number>();
  private readonly decoder = new TextDecoder();

  constructor(private readonly window: DumpWindow) {}

  /** Takes note of a record whose body is at `position` and lies wholly in the file. */
  add(tag: number, position: number, length: number): void {
    const { window } = this;
    const { idBytes, view } = window;
    if (tag === Tag.String && length >= idBytes) {
      this.stringPositions.set(window.idAt(window.locate(position, idBytes)), position);
    } else if (tag === Tag.LoadClass && length >= 8 + 2 * idBytes) {
      const at = window.locate(position, 8 + 2 * idBytes);
      this.classIdsBySerial.set(view.getUint32(at), window.idAt(at + 4));
      this.classNameIds.set(window.idAt(at + 4), window.idAt(at + 8 + idBytes));
    } else if (tag === Tag.StackFrame && length >= 8 + 4 * idBytes) {
      this.framePositions.set(window.idAt(window.locate(position, idBytes)), position);
    } else if (tag === Tag.StackTrace && length >= 12) {
      this.tracePositions.set(view.getUint32(window.locate(position, 4)), position);
    }
  }

  string(id: number): string | undefined {
    const position = this.stringPositions.get(id);
    if (position !== undefined && !this.decoded.has(id)) {
      const { window } = this;
      const length = Math.min(this.lengthOfRecordAt(position) - window.idBytes, MAX_NAME_BYTES);
      this.decoded.set(id, this.decoder.decode(window.span(position + window.idBytes, length)));
    }
    return this.decoded.get(id);
  }

  className(classId: number): string | undefined {
    const nameId = this.classNameIds.get(classId);
    return nameId === undefined ? undefined : this.string(nameId);
  }

  /** The frame at `depth` of a stack trace, where the innermost is 0. */
  frame(traceSerial: number, depth: number): StackFrame | undefined {
    const { window } = this;
    const { idBytes, view } = window;
    const trace = this.tracePositions.get(traceSerial);
    if (trace === undefined || 12 + (depth + 1) * idBytes > this.lengthOfRecordAt(trace)) return undefined;
    const position = this.framePositions.get(window.idAt(window.locate(trace + 12 + depth * idBytes, idBytes)));
    if (position === undefined) return undefined;
    const at = window.locate(position, 8 + 4 * idBytes);
    const [methodId, sourceId] = [window.idAt(at + idBytes), window.idAt(at + 3 * idBytes)];
    const [classSerial, line] = [view.getUint32(at + 4 * idBytes), view.getInt32(at + 4 * idBytes + 4)];
    const className = this.className(this.classIdsBySerial.get(classSerial) ?? 0);
    const method = this.string(methodId);
    if (className === undefined || method === undefined) return undefined;
    return { className, method, sourceFile: this.string(sourceId) ?? "", line };
  }

  private lengthOfRecordAt(body: number): number {
    return this.window.view.getUint32(this.window.locate(body - 4, 4));
  }
}
