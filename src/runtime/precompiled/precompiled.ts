// Stands in for the interpreter and the JIT in a release build. docs/ahead-of-time.md explains the two forms of code.
import { UnsupportedError } from "../../formats/errors.ts";
import type { Address } from "../../heap/views.ts";
import { type Environment, instantiate } from "../../wasm/link.ts";
import type { RuntimeClass } from "../classes/class.ts";
import type { RuntimeMethod } from "../classes/members.ts";
import { expandFrame } from "../expansion.ts";
import { GuestError } from "../guest-error.ts";
import { ClassRecord, Frame, Global, MethodRecord } from "../layout.ts";
import { frameServices, guestService, runtimeServices } from "../services.ts";
import type { CompiledFrames, Interpreter, Position, Site } from "../tiers.ts";
import type { Vm } from "../vm.ts";
import { chunkCodePart, type Directory, Part, type PartReader, placeOfCodeWord, Slot } from "./format.ts";
import { MethodTables, registersOf } from "./method-tables.ts";
import { OptimizedCode } from "./optimized-code.ts";
import { Table } from "./table.ts";

/** The errors for reaching what the build has left out. */
export interface LeftOut {
  method(method: RuntimeMethod): Error;
  position(position: Position): Error;
}

/** What `stop` is in the loop that the scheduler calls. */
const OUTERMOST = 0;
const NEVER = 2 ** 31 - 1;

export class Precompiled implements Interpreter, CompiledFrames {
  readonly tables: MethodTables;
  private readonly words: Int32Array;
  private readonly slots: WebAssembly.Table;
  private readonly core: Environment;
  private readonly run: (stop: Address) => void;
  private readonly chunks: WebAssembly.Exports[] = [];
  /** Classes that are ready only because the running thread is initialising them. */
  private readonly readyForNow: RuntimeClass[] = [];
  private coldSlices: number;
  private optimized: OptimizedCode | undefined;

  constructor(
    private readonly vm: Vm,
    private readonly readPart: PartReader,
    private readonly leftOut: LeftOut,
  ) {
    const { reservedSlots, warmSlices } = new Table(readPart(Part.Directory)).read<Directory>(0);
    this.words = vm.views.i32;
    this.words[Global.LoopRest >> 2] = NEVER;
    this.coldSlices = warmSlices ?? Number.POSITIVE_INFINITY;
    this.tables = new MethodTables(readPart);
    this.slots = new WebAssembly.Table({ element: "anyfunc", initial: reservedSlots });
    const shared = { memory: vm.views.memory, table: this.slots };
    const { exports } = instantiate(readPart(Part.Core), { ...shared, ...runtimeServices(vm), ...this.services() });
    this.core = { ...exports, ...shared };
    this.slots.set(Slot.Native, exports.native);
    this.run = exports.run as (stop: Address) => void;
  }

  resume(): void {
    const budget = this.words[Global.PollBudget >> 2];
    this.forgetReadiness();
    this.run(OUTERMOST);
    // A thread that waits often, as one that draws frames does, never uses up a slice.
    this.warmUp(Math.max(0, budget - this.words[Global.PollBudget >> 2]) / this.vm.options.switchInterval);
  }

  siteOf(tag: number): Site {
    return this.optimized!.siteOf(tag);
  }

  expand(frame: Address): Address {
    const site = this.optimized!.siteOf(this.vm.stack.tagOf(frame));
    for (const { method } of site.positions) this.load(method);
    return expandFrame(this.vm, site, frame, registersOf);
  }

  refreshEntry(method: RuntimeMethod): never {
    throw new UnsupportedError(`hooking ${method} in a release build`);
  }

  enterUnhooked(): never {
    throw new UnsupportedError("hooks in a release build");
  }

  private services() {
    const { vm } = this;
    const common = frameServices(vm);
    return {
      ...common,
      checkEntry: guestService(vm, (frame) => this.checkEntry(frame)),
      poll: guestService(vm, () => this.poll()),
      initialize: guestService(vm, (_frame, record) => this.initialize(vm.linker.classAt(record))),
      computeConstant: guestService(vm, (_frame, producer, root) => {
        const method = vm.linker.methodAt(producer);
        vm.ensureInitialized(method.owner);
        vm.stack.callThenRetry(method, [], { returned: () => vm.heap.storeRef(root, vm.views.loadRef(Global.Result)) });
      }),
      fail: guestService(vm, (frame) => this.fail(vm.stack.positionOf(frame))),
      findHandler: (frame: Address, stop: Address): void => {
        // The exception may be about to end an initialiser.
        this.forgetReadiness();
        common.findHandler(frame, stop, 0, 0);
      },
    };
  }

  /** Removes one obstacle to the call whose arguments are in the frame, which then starts again. */
  private checkEntry(frame: Address): void {
    const { words, vm } = this;
    const { stack, scheduler } = vm;
    const method = stack.methodOf(frame);
    const caller = stack.callerOf(frame);
    const wanted = caller - Frame.Registers - 4 * registersOf(method);
    this.load(method);
    if (wanted < words[Global.HardStackLimit >> 2] && !scheduler.extendStack(wanted)) vm.exceptions.overflowStack();
    else if (caller < words[Global.StackLimit >> 2]) scheduler.requestUnwind();
    else if (words[Global.PollBudget >> 2] >= 0) return;
    // The slice ends at the next call or loop instead.
    else if (method.isUninterruptible || method.isNative) words[Global.PollBudget >> 2] = 1;
    else this.poll();
  }

  private load(method: RuntimeMethod): void {
    if (method.word(MethodRecord.PlainSlot) !== Slot.Empty) return;
    method.setWord(MethodRecord.PlainSlot, this.slotFor(method));
  }

  private slotFor(method: RuntimeMethod): number {
    const codeWord = method.word(MethodRecord.Code);
    if (codeWord === 0) {
      if (method.isNative) return Slot.Native;
      if (method.isAbstract) throw new GuestError("java.lang.AbstractMethodError", `abstract method "${method}"`);
      throw this.leftOut.method(method);
    }
    const { chunk, line } = placeOfCodeWord(codeWord);
    this.chunks[chunk] ??= instantiate(this.readPart(chunkCodePart(chunk)), this.core).exports;
    const slot = this.slots.grow(1);
    this.slots.set(slot, this.chunks[chunk][line]);
    return slot;
  }

  private poll(): void {
    this.vm.scheduler.poll();
    this.warmUp(1);
  }

  private warmUp(slices: number): void {
    this.coldSlices -= slices;
    if (this.optimized || this.coldSlices > 0) return;
    this.optimized = new OptimizedCode(this.vm, this.readPart, this.slots, this.core);
  }

  private initialize(cls: RuntimeClass): void {
    this.vm.ensureInitialized(cls);
    cls.setWord(ClassRecord.IsReady, 1);
    if (!cls.isInitialized) this.readyForNow.push(cls);
  }

  private forgetReadiness(): void {
    for (let cls = this.readyForNow.pop(); cls; cls = this.readyForNow.pop()) {
      if (!cls.isInitialized) cls.setWord(ClassRecord.IsReady, 0);
    }
  }

  private fail(position: Position): never {
    const { error, unsupported } = this.tables.failureAt(position);
    if (error) throw new GuestError(error[0], error[1] ?? undefined);
    throw unsupported === undefined ? this.leftOut.position(position) : new UnsupportedError(unsupported);
  }
}
