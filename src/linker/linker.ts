import { lineAt } from "../formats/dex/debug-info.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import { type FrameSize, Line } from "../runtime/classes/linker.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import type { Position } from "../runtime/tiers.ts";
import { ClassLinker } from "./class-linker.ts";
import { codeOf, describeNullAccess, handlerAt, instructionAt } from "./method-bodies.ts";
import { setStaticValues } from "./static-values.ts";

/** Answers the runtime's questions about code from the dex files themselves. */
export class DexLinker extends ClassLinker {
  setStaticValues(cls: RuntimeClass): void {
    setStaticValues(this.vm, cls);
  }

  referencesAt({ method, index }: Position): readonly number[] {
    return codeOf(method).referencesAt(index);
  }

  handlerAt(position: Position, exception: RuntimeClass): number {
    return handlerAt(this, position, exception);
  }

  takesException(position: Position): boolean {
    return instructionAt(position).operation === "move-exception";
  }

  lineAt(position: Position): number {
    if (position.method.isNative) return Line.Native;
    return position.index < 0 ? Line.Unknown : lineAt(codeOf(position.method).item, instructionAt(position).pc);
  }

  frameSizeOf({ owner, def, argumentWords }: RuntimeMethod): FrameSize {
    return def.codeOffset === 0 ? { registers: argumentWords, outs: 0 } : owner.def!.dex.code(def.codeOffset);
  }

  describeNullAccess(position: Position): string {
    return describeNullAccess(position);
  }
}
