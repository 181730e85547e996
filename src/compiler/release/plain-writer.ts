// Writes the plain form of a method: each instruction in turn, over a frame of dex registers, inside a loop that can
// start it at any place where a frame may have stopped.
import type { Barrier } from "../../heap/collectors/collector.ts";
import type { MethodCode } from "../../linker/flow/method-code.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { EmitContext } from "../../runtime/emit/context.ts";
import type { Helpers } from "../../runtime/emit/helpers.ts";
import { registerStorage } from "../../runtime/emit/storage.ts";
import type { Fault } from "../../runtime/faults.ts";
import { Frame } from "../../runtime/layout.ts";
import {
  br,
  brIf,
  brTable,
  type Code,
  Label,
  type Local,
  labelledBlock,
  labelledLoop,
  ret,
  UNREACHABLE,
  ValueType,
  when,
} from "../../wasm/code.ts";
import { i32, plus } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { LEFT } from "./core.ts";
import { type Operations, type PlainModule, STAY } from "./operations.ts";

/** Below the engines' limit. */
const MAX_TABLE_LABELS = 65_000;

/** What optimised code needs of a method's plain code, and offers it. */
export interface Crossings {
  /** The instructions at which optimised code may leave. */
  readonly exits: Set<number>;
  /** For an edge that closes a loop which has optimised code: the slot of that code. */
  loopSlot(from: number, to: number): number | undefined;
}

/** Reads and writes registers: all that an intrinsic's function needs. */
export class FrameWriter implements EmitContext {
  readonly helpers: Helpers;
  readonly barrier: Barrier;
  readonly frame: Local;
  private readonly temps: Local[] = [];
  protected readonly busy = new Set<Local>();

  constructor(
    { helpers, barrier }: PlainModule,
    protected readonly owner: WasmFunction,
  ) {
    this.helpers = helpers;
    this.barrier = barrier;
    [this.frame] = owner.parameters;
  }

  temp(type: ValueType = ValueType.I32): Local {
    const free = this.temps.find((each) => each.type === type && !this.busy.has(each));
    const local = free ?? this.temps[this.temps.push(this.owner.local(type)) - 1];
    this.busy.add(local);
    return local;
  }

  fault(): never {
    throw new Error("Plain code calls whatever can fail.");
  }

  safepoint(): never {
    throw new Error("Plain code calls whatever can collect.");
  }

  get(register: number, type: ValueType = ValueType.I32): Code {
    return registerStorage(type).load(this.frame, Frame.Registers + 4 * register);
  }

  set(register: number, value: Code, type: ValueType = ValueType.I32): Code {
    return registerStorage(type).store(this.frame, value, Frame.Registers + 4 * register);
  }
}

export class PlainWriter extends FrameWriter {
  /** Of the instruction that is being written. */
  index = 0;
  /** The instructions at which a frame may stop or be resumed. */
  readonly stops = new Set<number>([0]);

  /** Where to start, and then the instruction that a shared tail is serving. */
  private readonly at: Local;
  private readonly operations: Operations;
  private readonly labels = new Map<number, Label>();
  private readonly dispatch = new Label();
  private readonly leave = new Label();
  /** Code that many instructions share, by what it does. */
  private readonly tails = new Map<Fault | "loop", readonly [Label, Code]>();
  private knownScratch: readonly [Local, Local] | undefined;

  constructor(
    module: PlainModule,
    owner: WasmFunction,
    readonly method: RuntimeMethod,
    readonly code: MethodCode,
    private readonly crossings: Crossings | undefined,
  ) {
    super(module, owner);
    this.operations = module.operations;
    this.at = owner.parameters[1];
  }

  /** Two words that keep their values on the way to a tail. */
  get scratch(): readonly [Local, Local] {
    this.knownScratch ??= [this.owner.local(ValueType.I32), this.owner.local(ValueType.I32)];
    return this.knownScratch;
  }

  /** `translate` gives the code of the instruction at `index`, or undefined if control never gets there. */
  write(translate: () => Code | undefined): Code {
    const pieces = this.code.instructions.map((_, index) => {
      this.index = index;
      this.busy.clear();
      return translate();
    });
    for (const index of this.crossings?.exits ?? []) this.stops.add(index);
    let body = [this.jumpTable((index) => this.stops.has(index) && pieces[index] !== undefined)];
    pieces.forEach((piece, index) => {
      const label = this.labels.get(index);
      if (label) body = [labelledBlock(label, body)];
      body.push(piece ?? (label ? UNREACHABLE : []));
    });
    for (const [label, tail] of this.tails.values()) body = [labelledBlock(label, body), tail];
    return [labelledBlock(this.leave, labelledLoop(this.dispatch, body)), LEFT];
  }

  /** The answer of an operation that cannot make the code leave. */
  ask(name: string, ...operands: Code[]): Code {
    return this.operations[name].call(this.frame, i32.const(this.index), operands);
  }

  /** A statement. The instruction may have to run again. */
  perform(name: string, ...operands: Code[]): Code {
    this.stops.add(this.index);
    return brIf(this.leave, this.ask(name, ...operands));
  }

  /** As `perform`, for an operation that never lets the code go on. */
  end(name: string, ...operands: Code[]): Code {
    this.stops.add(this.index);
    return ret(this.ask(name, ...operands));
  }

  /** As `perform`. The new object is then in the first of `scratch`. */
  allocate(name: string, ...operands: Code[]): Code {
    this.stops.add(this.index);
    return brIf(this.leave, i32.eqz(this.scratch[0].tee(this.ask(name, ...operands))));
  }

  /** Throws a fault if its condition holds. The facts of an `ArrayIndex` must then be in `scratch`. */
  check(...checks: (readonly [Fault, condition: Code])[]): Code {
    this.stops.add(this.index);
    const tests = checks.map(([fault, condition]) => {
      const raise = () => ret(this.operations.raise.call(this.frame, this.at, i32.const(fault), this.scratch));
      return brIf(this.tailFor(fault, raise), condition);
    });
    return [this.at.set(i32.const(this.index)), tests];
  }

  /** Whether the edge needs no code but a branch. */
  isDirect(target: number): boolean {
    return target > this.index && this.crossings?.loopSlot(this.index, target) === undefined;
  }

  labelOf(target: number): Label {
    return this.labels.get(target) ?? this.labels.set(target, new Label()).get(target)!;
  }

  jump(target: number): Code {
    if (this.isDirect(target)) return br(this.labelOf(target));
    const [word] = this.scratch;
    const tail = (): Code => [
      brIf(this.dispatch, i32.eq(word.tee(this.operations.loopEdge.call(this.frame, this.at, word)), i32.const(STAY))),
      ret(word),
    ];
    this.stops.add(target);
    const slot = this.crossings?.loopSlot(this.index, target) ?? 0;
    return [this.at.set(i32.const(target)), word.set(i32.const(slot)), br(this.tailFor("loop", tail))];
  }

  private jumpTable(isStart: (index: number) => boolean): Code {
    const nowhere = new Label();
    const labels = this.code.instructions.map((_, index) => (isStart(index) ? this.labelOf(index) : nowhere));
    labels.length = labels.findLastIndex((label) => label !== nowhere) + 1;
    let code = brTable(this.at, labels.slice(0, MAX_TABLE_LABELS), nowhere);
    for (let first = MAX_TABLE_LABELS; first < labels.length; first += MAX_TABLE_LABELS) {
      const further = brTable(plus(this.at, -first), labels.slice(first, first + MAX_TABLE_LABELS), nowhere);
      code = [when(i32.ge_u(this.at, i32.const(first)), further), code];
    }
    return [labelledBlock(nowhere, code), UNREACHABLE];
  }

  private tailFor(key: Fault | "loop", emit: () => Code): Label {
    return (this.tails.get(key) ?? this.tails.set(key, [new Label(), emit()]).get(key)!)[0];
  }
}
