// What the runtime asks of the layers above it, and what it offers to their Wasm code.
import type { Address } from "../heap/views.ts";
import type { RuntimeClass } from "./classes/class.ts";
import type { RuntimeMethod } from "./classes/members.ts";

/** A place in dex code. `index` counts instructions; it is -1 in a method that has not started, or is native. */
export interface Position {
  readonly method: RuntimeMethod;
  readonly index: number;
}

export interface Interpreter {
  /** Runs the current thread from `Global.StackTop` until it unwinds. */
  resume(): void;
  /** The method's hook has been set or removed. */
  refreshEntry(method: RuntimeMethod): void;
  /** From a service: makes the innermost frame, which holds a call's arguments, run the method and not its hook. */
  enterUnhooked(): void;
}

/** A safepoint in compiled code. */
export interface Site {
  readonly frameBytes: number;
  /** The offsets in the frame that hold references. */
  readonly referenceOffsets: readonly number[];
  /** Innermost first: the methods inlined here, then the compiled one. */
  readonly positions: readonly Position[];
}

export interface CompiledFrames {
  siteOf(tag: number): Site;
  /**
   * Replaces a compiled frame that has unwound, and is now innermost, by interpreted ones whose tags are the cells
   * of the site's positions. Returns the new top. Leaves `Global.Result` alone.
   */
  expand(frame: Address): Address;
}

export interface Jit extends CompiledFrames {
  /** The method has been called `Global.HotThreshold` times. The JIT resets that count, and may set its entry and adapter. */
  methodIsHot(method: RuntimeMethod): void;
  /**
   * An interpreted frame is at a loop header that `rounds` more iterations have reached. Returns 0, or the table slot
   * of a function `(callerFrame, method)` that takes the frame over and, like an adapter, sets `Global.Result`.
   */
  loopIsHot(position: Position, rounds: number): number;
  /** An exception has been thrown by, or through, the instruction in this cell. */
  exceptionPassed(cell: Address): void;
  /** Discards all compiled code. Frames that were running it go on in the interpreter. */
  invalidateAll(why: string): void;
  /** A class has been loaded; `overridden` lists the methods that nothing overrode before. */
  classLoaded(loaded: RuntimeClass, overridden: readonly RuntimeMethod[]): void;
}
