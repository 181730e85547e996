import { type Address, NULL, type Ref } from "../heap/views.ts";
import type { RuntimeMethod } from "./classes/members.ts";
import { type Continuation, RETRY_LATER } from "./guest-error.ts";
import { CELL_BYTES, FixedCell, Frame, Global, MethodRecord } from "./layout.ts";
import { bytesOfKind, type Value } from "./natives.ts";
import type { GuestThread } from "./threads/thread.ts";
import type { Position } from "./tiers.ts";
import type { Vm } from "./vm.ts";

/** The first cell of a method enters it; instruction 0 is in the second. */
export const cellOf = ({ method, index }: Position): Address =>
  method.word(MethodRecord.Code) + (index + 1) * CELL_BYTES;

const indexOfCell = (method: RuntimeMethod, cell: Address): number =>
  (((cell - method.word(MethodRecord.Code)) / CELL_BYTES) | 0) - 1;

export const isCompiledTag = (tag: number): boolean => (tag & Frame.CompiledBit) !== 0;
export const isDexTag = (tag: number): boolean => !isCompiledTag(tag) && tag > FixedCell.Exit;

const POSED_INDEX = Frame.Registers + 4;

/** Reads and changes the frames of the running thread, and finds the roots in those of any. */
export class GuestStack {
  private readonly words: Int32Array;

  constructor(private readonly vm: Vm) {
    this.words = vm.views.i32;
  }

  get top(): Address {
    return this.words[Global.StackTop >> 2];
  }

  set top(frame: Address) {
    this.words[Global.StackTop >> 2] = frame;
  }

  tagOf(frame: Address): number {
    return this.words[frame >> 2];
  }

  setTag(frame: Address, tag: number): void {
    this.words[frame >> 2] = tag;
  }

  /** Not for a compiled frame. */
  methodOf(frame: Address): RuntimeMethod {
    return this.vm.linker.methodAt(this.words[(frame + Frame.Method) >> 2]);
  }

  /** Of a frame that the interpreter is running dex code in. */
  positionOf(frame: Address): Position {
    const method = this.methodOf(frame);
    return { method, index: indexOfCell(method, this.tagOf(frame)) };
  }

  callerOf(frame: Address): Address {
    const tag = this.tagOf(frame);
    return (
      frame +
      (isCompiledTag(tag) ? this.vm.compiledFrames.siteOf(tag).frameBytes : this.words[(frame + Frame.Bytes) >> 2])
    );
  }

  /** Writes the header of an interpreted frame that ends at `caller`, and returns its address. */
  writeFrame(caller: Address, tag: number, methodRecord: Address, registers: number): Address {
    const bytes = Frame.Registers + 4 * registers;
    const frame = caller - bytes;
    this.words[frame >> 2] = tag;
    this.words[(frame + Frame.Method) >> 2] = methodRecord;
    this.words[(frame + Frame.Bytes) >> 2] = bytes;
    return frame;
  }

  /** Writes a frame that calls `method` when it is resumed. */
  writeCall(caller: Address, method: RuntimeMethod, args: readonly Value[]): Address {
    const frame = this.writeFrame(caller, FixedCell.Start, method.record, method.argumentWords);
    const kinds = method.argumentKinds;
    let address = frame + Frame.Registers;
    for (let i = 0; i < kinds.length; i++) {
      this.vm.values.write(kinds[i], address, args[i]);
      address += bytesOfKind(kinds[i]);
    }
    return frame;
  }

  /**
   * Writes a frame that runs `continuation` when it is resumed, returned to or thrown through. Stack traces leave it
   * out, unless it poses as a position.
   */
  writeAwait(thread: GuestThread, caller: Address, continuation: Continuation, held: Ref, pose?: Position): Address {
    const frame = this.writeFrame(caller, FixedCell.Await, pose?.method.record ?? 0, pose ? 2 : 1);
    if (pose) this.words[(frame + POSED_INDEX) >> 2] = pose.index;
    this.words[(frame + Frame.Registers) >> 2] = held;
    thread.continuations.push(continuation);
    return frame;
  }

  /** Abandons the running service to call `method`. After `continuation`, the interrupted instruction runs again. */
  callThenRetry(method: RuntimeMethod, args: readonly Value[], continuation: Continuation, held: Ref = NULL): never {
    this.pushCall(method, args, continuation, held);
    throw RETRY_LATER;
  }

  /** As `callThenRetry`, for a service that has nothing left to abandon. It saves the cost of a host exception. */
  pushCall(method: RuntimeMethod, args: readonly Value[], continuation: Continuation, held: Ref): void {
    this.pushAwait(continuation, held);
    this.top = this.writeCall(this.top, method, args);
  }

  /** Runs `body`. Only if that needs guest code to run first, or throws, does `continuation` take over. */
  awaitIfInterrupted(continuation: Continuation, body: () => void): void {
    this.pushAwait(continuation, NULL);
    body();
    this.popAwait();
  }

  /** Removes the innermost frame, which is an Await frame. */
  popAwait(): { continuation: Continuation; held: Ref } {
    const held = this.vm.views.loadRef(this.top + Frame.Registers);
    this.top = this.callerOf(this.top);
    return { continuation: this.vm.scheduler.current.continuations.pop()!, held };
  }

  /** The methods that are running, innermost first, inlined ones included and hidden ones left out. */
  capture(maxDepth: number = Number.POSITIVE_INFINITY, top: Address = this.top): Position[] {
    const positions: Position[] = [];
    this.walk(top, (method, index) => positions.push({ method, index }) < maxDepth);
    return positions;
  }

  /** Visits what `capture` would list, for as long as `visit` answers true. */
  walk(top: Address, visit: (method: RuntimeMethod, index: number) => boolean): void {
    // The arguments of main are allocated before any thread runs.
    if (top === 0) return;
    for (let frame = top, tag = this.tagOf(frame); tag !== FixedCell.Bottom; tag = this.tagOf(frame)) {
      if (isDexTag(tag)) {
        const method = this.methodOf(frame);
        if (!method.owner.isHidden && !visit(method, indexOfCell(method, tag))) return;
      } else {
        for (const { method, index } of this.positionsOf(frame)) {
          if (!method.owner.isHidden && !visit(method, index)) return;
        }
      }
      frame = this.callerOf(frame);
    }
  }

  /** What a frame of any kind is running, innermost first. */
  positionsOf(frame: Address): readonly Position[] {
    const tag = this.tagOf(frame);
    if (isCompiledTag(tag)) return this.vm.compiledFrames.siteOf(tag).positions;
    if (isDexTag(tag)) return [this.positionOf(frame)];
    if (tag === FixedCell.Await && this.words[(frame + Frame.Method) >> 2] !== 0) {
      return [{ method: this.methodOf(frame), index: this.words[(frame + POSED_INDEX) >> 2] }];
    }
    return tag === FixedCell.Start || tag === FixedCell.Finish ? [{ method: this.methodOf(frame), index: -1 }] : [];
  }

  visitRoots(top: Address, visit: (slot: Address) => void): void {
    for (let frame = top; this.tagOf(frame) !== FixedCell.Bottom; frame = this.callerOf(frame)) {
      const tag = this.tagOf(frame);
      let registers = frame + Frame.Registers;
      if (isCompiledTag(tag)) {
        for (const offset of this.vm.compiledFrames.siteOf(tag).referenceOffsets) visit(frame + offset);
      } else if (isDexTag(tag)) {
        for (const register of this.vm.linker.referencesAt(this.positionOf(frame))) visit(registers + 4 * register);
      } else {
        for (const kind of tag === FixedCell.Await ? "L" : this.methodOf(frame).argumentKinds) {
          if (kind === "L") visit(registers);
          registers += bytesOfKind(kind);
        }
      }
    }
  }

  private pushAwait(continuation: Continuation, held: Ref): void {
    this.top = this.writeAwait(this.vm.scheduler.current, this.top, continuation, held);
  }
}
