// Decides what to compile and when, and when compiled code has been wrong too often to keep.

import type { Address } from "../heap/views.ts";
import type { WasmInterpreter } from "../interpreter/interpreter.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { mustLeaveLoop } from "../runtime/expansion.ts";
import { Global, MethodRecord } from "../runtime/layout.ts";
import type { Jit, Position, Site } from "../runtime/tiers.ts";
import type { Vm } from "../runtime/vm.ts";
import { CodeCache } from "./code-cache.ts";
import { type Compilation, TooComplex } from "./compilation.ts";
import { ExitReason } from "./ir/operator.ts";
import { type GraphObserver, optimizedGraph } from "./pipeline.ts";
import { Premises } from "./premises.ts";
import { CellProfile } from "./profile.ts";
import { expandToInterpreted, Unit } from "./sites.ts";
import { StoredCode } from "./stored/stored-code.ts";
import type { CodeStore } from "./stored/stored-unit.ts";

export interface JitOptions {
  /** Compiles each method at its first call, with no speculation. */
  readonly isEager: boolean;
  /** A method joins the queue after this many calls. The queue is compiled when one of them has had as many again. */
  readonly warmCalls?: number | undefined;
  /** Called once, when a method has first been busy. */
  readonly openStore?: ((variant: string) => CodeStore) | undefined;
  readonly observeGraph?: GraphObserver | undefined;
  /** Told of each compilation, exit and invalidation. */
  readonly log?: ((line: string) => void) | undefined;
}

/** By then the interpreter has spent about as long in a method as compiling it takes. */
const DEFAULT_WARM_CALLS = 7000;
const LOOP_ITERATIONS_PER_CALL = 7;
/** The JIT hears of a method after this many calls, which is when stored code is worth linking. */
const CALLS_BETWEEN_LOOKS = 1000;
const LOOP_ITERATIONS_BETWEEN_LOOKS = 4096;
/** Stored code for a method that has had this many calls joins a module that is being made anyway. */
const CALLS_TO_JOIN = 100;
const FAILURES_BETWEEN_LOOKS = 16;
const MIN_FAILURE_LIMIT = 16;
/** Compiling this many nodes takes about as long as one exit to the interpreter. */
const NODES_PER_FAILURE = 2;
/** After this many versions, branches that were never taken are compiled too. */
const MAX_PRUNED_VERSIONS = 5;
const MAX_HOISTING_FAILURES = 2;
/** Stands for a method's own entry among the indices of its loops. */
const METHOD_ENTRY = -1;

class MethodHistory {
  /** Calls in the interpreter that its record no longer counts. */
  earlierCalls = 0;
  /** The calls that have counted towards its next compilation. */
  recentCalls = 0;
  discardedVersions = 0;
  hoistingFailures = 0;
  isWarm = false;
  isTooComplex = false;
  /** By entry. */
  readonly units = new Map<number, Unit>();
  readonly loopIterations = new Map<number, number>();
}

/** Code is discarded once its exits have cost about what compiling it again would, and later each time. */
function failureLimitOf({ nodeCount }: Unit, { discardedVersions }: MethodHistory): number {
  return (MIN_FAILURE_LIMIT + nodeCount / NODES_PER_FAILURE) * 2 ** Math.min(discardedVersions, MAX_PRUNED_VERSIONS);
}

/** All the settings that compiled code depends on. */
function variantOf({ heap, meter, options: { reproducible, switchInterval, charges } }: Vm, warmCalls: number): string {
  const sizes = [charges?.compressesStrings !== false, charges?.baseBytesOf !== undefined];
  return [heap.traits.barrier, reproducible === true, meter !== undefined, switchInterval, warmCalls, ...sizes].join();
}

export class WasmJit implements Jit {
  private readonly profile: CellProfile;
  private readonly warmCalls: number;
  private readonly histories = new Map<RuntimeMethod, MethodHistory>();
  private readonly units: Unit[] = [];
  private readonly dependants = new Map<RuntimeMethod, Unit[]>();
  /** Each warm method, with the one that was calling it then. */
  private readonly queue = new Map<RuntimeMethod, RuntimeMethod | undefined>();
  private readonly callsBetweenLooks: number;
  private knownCache: CodeCache | undefined;
  private knownStore: StoredCode | undefined;

  constructor(
    private readonly vm: Vm,
    private readonly interpreter: WasmInterpreter,
    private readonly options: JitOptions,
  ) {
    this.profile = new CellProfile(vm, interpreter.cells.ops.link);
    this.warmCalls = options.isEager ? 1 : (options.warmCalls ?? DEFAULT_WARM_CALLS);
    this.callsBetweenLooks = Math.min(this.warmCalls, CALLS_BETWEEN_LOOKS);
    vm.views.i32[Global.HotThreshold >> 2] = this.callsBetweenLooks;
  }

  siteOf(tag: number): Site {
    return this.knownCache!.sites.get(tag);
  }

  expand(frame: Address): Address {
    return expandToInterpreted(this.vm, this.cache.sites.get(this.vm.stack.tagOf(frame)), frame);
  }

  methodIsHot(method: RuntimeMethod): void {
    const history = this.historyOf(method);
    history.earlierCalls += method.word(MethodRecord.Calls);
    history.recentCalls += method.word(MethodRecord.Calls);
    const staysInterpreted = history.isTooComplex || method.isTrapped;
    method.setWord(MethodRecord.Calls, staysInterpreted ? -(2 ** 31) : 0);
    if (staysInterpreted || this.restore(method, undefined) || history.recentCalls < this.warmCalls) return;
    history.recentCalls = 0;
    const { stack } = this.vm;
    this.queue.set(method, stack.positionsOf(stack.callerOf(stack.top))[0]?.method);
    if (history.isWarm || this.options.isEager) this.compileQueue([]);
    history.isWarm = true;
  }

  loopIsHot({ method, index }: Position, rounds: number): number {
    if (method.isTrapped) return 0;
    const history = this.historyOf(method);
    if (!history.units.has(index)) {
      const iterations = (history.loopIterations.get(index) ?? 0) + rounds;
      history.loopIterations.set(index, iterations);
      const isHot = iterations >= LOOP_ITERATIONS_PER_CALL * this.warmCalls;
      if (history.isTooComplex || (!isHot && iterations % LOOP_ITERATIONS_BETWEEN_LOOKS !== 0)) return 0;
      // The loop may have been hot only because the method was still being interpreted.
      if (!history.units.has(METHOD_ENTRY)) this.restore(method, undefined);
      if (!this.restore(method, index)) {
        if (!isHot) return 0;
        this.compileQueue([this.newUnit(method, index)]);
        // Its next call, which will know how the loop ends, is the time to compile the whole method.
        if (!history.units.has(METHOD_ENTRY)) this.compileAtNextCall(method);
      }
      history.loopIterations.delete(index);
    }
    const unit = history.units.get(index);
    return unit ? this.cache.slotOf(unit) : 0;
  }

  exceptionPassed(cell: Address): void {
    this.profile.throwingCells.add(cell);
  }

  classLoaded(_loaded: RuntimeClass, overridden: readonly RuntimeMethod[]): void {
    for (const method of overridden) {
      const units = this.dependants.get(method) ?? [];
      this.dependants.delete(method);
      for (const unit of units) this.discard(unit, `${method.qualifiedName} is overridden`);
      // A frame that has unwound goes on in the interpreter, so this ends every activation of the code.
      if (units.length > 0) this.vm.scheduler.requestUnwind();
    }
  }

  invalidateAll(why: string): void {
    this.queue.clear();
    for (const { units } of this.histories.values()) for (const unit of units.values()) this.discard(unit, why);
    this.vm.scheduler.requestUnwind();
  }

  private get cache(): CodeCache {
    this.knownCache ??= new CodeCache(this.vm, this.interpreter, {
      leaveCompiled: (frame) => this.leaveCompiled(frame),
      sliceEnded: (unitId, strides) => mustLeaveLoop(this.vm, this.units[unitId], strides),
    });
    return this.knownCache;
  }

  private get store(): StoredCode | undefined {
    const { vm, options } = this;
    if (options.isEager || !options.openStore || vm.debugger) return undefined;
    this.knownStore ??= new StoredCode(vm, options.openStore(variantOf(vm, this.warmCalls)));
    return this.knownStore;
  }

  /** Installs stored code for an entry, if its premises hold. It may take the place of an older version. */
  private restore(method: RuntimeMethod, loopEntry: number | undefined, older?: Unit): boolean {
    const { store } = this;
    const wanted = store?.take(method, loopEntry, older?.stored);
    if (!store || !wanted) return false;
    if (older) this.discard(older, "a later version is stored");
    const found = new Map([[this.newUnit(method, loopEntry), wanted]]);
    for (const other of store.waiting()) {
      const stored = this.callsOf(other) >= CALLS_TO_JOIN && store.take(other, undefined);
      if (stored) found.set(this.newUnit(other, undefined), stored);
    }
    const batch = this.cache.newBatch();
    const restored = [...found].map(([unit, stored]) => [unit, store.restore(stored, unit, batch)] as const);
    this.cache.install(batch, [...found.keys()]);
    for (const [unit, assumedFinal] of restored) {
      if (unit.loopEntry === undefined) this.queue.delete(unit.method);
      this.register(unit, assumedFinal);
      this.options.log?.(`restored ${unit}`);
    }
    return true;
  }

  private callsOf(method: RuntimeMethod): number {
    return method.word(MethodRecord.Calls) + (this.histories.get(method)?.earlierCalls ?? 0);
  }

  private historyOf(method: RuntimeMethod): MethodHistory {
    return this.histories.get(method) ?? this.histories.set(method, new MethodHistory()).get(method)!;
  }

  private newUnit(method: RuntimeMethod, loopEntry: number | undefined): Unit {
    return this.units[this.units.push(new Unit(this.units.length, method, loopEntry)) - 1];
  }

  private compileAtNextCall(method: RuntimeMethod): void {
    const history = this.historyOf(method);
    history.earlierCalls -= this.callsBetweenLooks - method.word(MethodRecord.Calls);
    history.recentCalls = this.warmCalls;
    history.isWarm = true;
    method.setWord(MethodRecord.Calls, this.callsBetweenLooks);
  }

  /** Callers come before their callees. */
  private takeQueue(): RuntimeMethod[] {
    const ordered: RuntimeMethod[] = [];
    const take = (method: RuntimeMethod | undefined): void => {
      const caller = method && this.queue.get(method);
      if (!method || !this.queue.delete(method)) return;
      take(caller);
      ordered.push(method);
    };
    for (const method of this.queue.keys()) take(method);
    return ordered;
  }

  private compileQueue(loops: readonly Unit[]): void {
    const units = [...loops, ...this.takeQueue().map((method) => this.newUnit(method, undefined))];
    const inlined = new Set<RuntimeMethod>();
    const batch = this.cache.newBatch();
    const compiled = new Map<Unit, Compilation>();
    for (const unit of units) {
      // It may need no code of its own now. If it does, it will be hot again.
      if (inlined.has(unit.method)) continue;
      const compilation = this.compilationOf(unit);
      const startMs = this.options.log && performance.now();
      try {
        const graph = optimizedGraph(compilation, this.options.observeGraph);
        unit.nodeCount = graph.blocks.reduce((sum, block) => sum + block.nodes.length, 0);
        const code = batch.add(unit, graph);
        this.store?.remember(unit, compilation, code);
        compiled.set(unit, compilation);
        for (const callee of compilation.inlined) if (callee !== unit.method) inlined.add(callee);
        this.options.log?.(
          `compiled ${unit}: ${unit.nodeCount} nodes in ${(performance.now() - startMs!).toFixed(1)} ms`,
        );
      } catch (error) {
        if (!(error instanceof TooComplex)) throw error;
        this.historyOf(unit.method).isTooComplex = true;
        this.options.log?.(`gave up on ${unit}`);
      }
    }
    this.cache.install(batch, [...compiled.keys()]);
    for (const [unit, { assumedFinal }] of compiled) this.register(unit, assumedFinal);
  }

  private register(unit: Unit, assumedFinal: Iterable<RuntimeMethod>): void {
    this.historyOf(unit.method).units.set(unit.loopEntry ?? METHOD_ENTRY, unit);
    for (const method of assumedFinal) {
      // Compiling loads the classes that handlers catch.
      if (method.isOverridden) this.discard(unit, `${method.qualifiedName} is overridden`);
      this.dependants.get(method)?.push(unit) ?? this.dependants.set(method, [unit]);
    }
  }

  private compilationOf({ method, loopEntry }: Unit): Compilation {
    const { discardedVersions, hoistingFailures } = this.historyOf(method);
    const speculates = !this.options.isEager;
    return {
      vm: this.vm,
      profile: this.profile,
      method,
      loopEntry,
      speculates,
      prunes: speculates && discardedVersions < MAX_PRUNED_VERSIONS,
      hoistsGuards: speculates && hoistingFailures < MAX_HOISTING_FAILURES,
      // From a shared exit the interpreter may call compiled code, and so never record the guess that was wrong.
      sharesExits: speculates && discardedVersions === 0,
      // A reproducible run must be charged for every object.
      replacesScalars: speculates && !this.vm.options.reproducible,
      inlined: new Set(),
      assumedFinal: new Set(),
      premises: new Premises(),
      callsOf: (callee) => this.callsOf(callee),
      compiledSizeOf: (callee) => this.histories.get(callee)?.units.get(METHOD_ENTRY)?.nodeCount ?? 0,
    };
  }

  private leaveCompiled(frame: Address): void {
    const { stack } = this.vm;
    const site = this.cache.sites.get(stack.tagOf(frame));
    const { unit, reason, positions } = site;
    stack.top = expandToInterpreted(this.vm, site, frame);
    if (reason === ExitReason.Routine || !unit.isValid) return;
    const history = this.historyOf(unit.method);
    if (
      ++unit.failures % FAILURES_BETWEEN_LOOKS === 0 &&
      unit.stored &&
      this.restore(unit.method, unit.loopEntry, unit)
    )
      return;
    if (unit.failures < failureLimitOf(unit, history)) return;
    history.discardedVersions++;
    if (reason === ExitReason.Hoisting) history.hoistingFailures++;
    this.discard(unit, `it keeps failing at ${positions[0].method.qualifiedName}@${positions[0].index}`);
  }

  private discard(unit: Unit, why: string): void {
    if (!unit.isValid) return;
    unit.isValid = false;
    this.cache.uninstall(unit);
    this.historyOf(unit.method).units.delete(unit.loopEntry ?? METHOD_ENTRY);
    this.options.log?.(`discarded ${unit}: ${why}`);
  }
}
