// One method's registers and control flow while it is being translated, whether it is the compiled one or inlined.
import type { Instruction } from "../../formats/dex/instructions.ts";
import type { MethodCode } from "../../linker/flow/method-code.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Compilation } from "../compilation.ts";
import { DEOPTIMIZE, guard, POLL } from "../ir/control-operators.ts";
import { Block, type Facts, type FrameState, type Node, UNKNOWN } from "../ir/graph.ts";
import type { Arrival, Assembler, Test } from "./assembler.ts";
import type { Plan, Step } from "./plan.ts";

/** What all the scopes of one compilation share. */
export interface Translation {
  readonly compilation: Compilation;
  readonly asm: Assembler;
  /** Translates one instruction. */
  readonly translate: (scope: Scope, instruction: Instruction) => void;
  /** Of the callees that have been weighed for inlining. Undefined for one that is too complex. */
  readonly plans: Map<RuntimeMethod, Plan | undefined>;
  /** Instructions planned so far, in all scopes. */
  size: number;
}

interface BuiltLoop {
  readonly header: Block;
  /** The register of each of the header's phis. */
  readonly registers: readonly number[];
}

/** What a loop is taken to run for each entry, where the profile does not say. */
const ASSUMED_ITERATIONS = 8;

export class Scope {
  readonly compilation: Compilation;
  readonly asm: Assembler;
  readonly code: MethodCode;
  readonly depth: number;
  /** Of an inlined method: its returns, each with its value if any. */
  readonly returns: Arrival[] = [];
  /** By register. After the last comes the value for a move-result or move-exception. */
  values: (Node | undefined)[] = [];
  index = 0;
  step!: Step;

  private readonly arrivals = new Map<Step, Arrival[]>();
  private readonly loops = new Map<Step, BuiltLoop>();
  private readonly callerState: FrameState | undefined;
  private cachedState: FrameState | undefined;

  constructor(
    readonly translation: Translation,
    readonly method: RuntimeMethod,
    private readonly plan: Plan,
    readonly caller: Scope | undefined,
  ) {
    this.compilation = translation.compilation;
    this.asm = translation.asm;
    this.code = plan.code;
    this.depth = caller ? caller.depth + 1 : 0;
    this.callerState = caller?.stateDuringCall();
    translation.size += plan.size;
  }

  get position(): Position {
    return { method: this.method, index: this.index };
  }

  get instruction(): Instruction {
    return this.code.instructions[this.index];
  }

  get(register: number): Node {
    return this.values[register]!;
  }

  set(register: number, value: Node | undefined): void {
    this.values[register] = value;
    if (value?.isWide) this.values[register + 1] = undefined;
  }

  get result(): Node | undefined {
    return this.values[this.code.registers];
  }

  set result(value: Node | undefined) {
    this.values[this.code.registers] = value;
  }

  /** Notes more facts about a value, for all the registers that hold it. */
  refine(value: Node, facts: Facts): Node {
    const refined = this.asm.refine(value, facts);
    this.values = this.values.map((each) => (each?.current === value.current ? refined : each));
    return refined;
  }

  /** The state from which the interpreter runs the current instruction. */
  state(): FrameState {
    this.cachedState ??= this.capture(this.code.liveAt(this.index));
    return this.cachedState;
  }

  /** The state in which the current instruction's call returns or throws. Its arguments are no longer needed. */
  stateDuringCall(): FrameState {
    const { code, index } = this;
    const live = [...code.liveAt(index + 1)];
    for (const { target } of this.instruction.handlers) live.push(...code.liveAt(target));
    if (code.variables) live.push(...code.variables.registersAt(index));
    return this.capture(live);
  }

  /** Goes on only if the test holds; otherwise the interpreter runs the current instruction. */
  assume(test: Test, excusedByNull?: Node): void {
    const outcome = this.asm.decide(test);
    if (outcome === true) return;
    if (outcome === false && !excusedByNull) return this.deoptimize();
    this.asm.add(guard(!test.isNegated), excusedByNull ? [test.node, excusedByNull] : [test.node], this.state());
  }

  deoptimize(): void {
    this.asm.end(DEOPTIMIZE, [], [], this.state());
  }

  /** Ends the current block by going to the instruction `target`, which the plan must have an edge to. */
  flowTo(target: number, result: Node | undefined = this.result): void {
    const next = this.step.next.get(target)!;
    const values = this.valuesNeededAt(target, result);
    const loop = this.loops.get(next);
    if (loop) {
      loop.header.phis.forEach((phi, i) => {
        // One of another width is a mixture that the code never uses.
        const value = values[loop.registers[i]];
        phi.inputs.push(value?.isWide === phi.isWide ? value.current : phi);
      });
      this.asm.jump(loop.header);
      return;
    }
    const arrivals = this.arrivals.get(next) ?? [];
    arrivals.push({ block: this.asm.block!, values });
    this.arrivals.set(next, arrivals);
    this.asm.block = undefined;
  }

  /** Translates the whole plan, from the current block and with these values in the registers. */
  run(values: readonly (Node | undefined)[]): void {
    const { asm, plan } = this;
    const [first] = plan.steps;
    const entryFrequency = asm.block!.frequency;
    const entryCount = Math.max(
      1,
      (first.block.start === 0 && first.nest.length === 0 && first.count) || this.compilation.callsOf(this.method),
    );
    this.values = [...values];
    this.arrivals.set(first, [{ block: asm.block!, values: this.valuesNeededAt(first.block.start, undefined) }]);
    for (const step of plan.steps) {
      this.values = asm.merge(this.arrivals.get(step) ?? [], (register) =>
        this.mayBeReference(step.block.start, register),
      );
      if (!asm.block) continue;
      this.step = step;
      this.moveTo(step.block.start);
      if (step.isLoopHeader) this.openLoop();
      // Counts are more exact than the sum of estimates, and only they can tell how long a loop runs.
      if (step.count && this.compilation.speculates) {
        const ratio = step.count / entryCount;
        asm.block.frequency = entryFrequency * (step.nest.length > 0 ? ratio : Math.min(1, ratio));
      }
      this.translateStep();
    }
  }

  private translateStep(): void {
    const { asm, step, code } = this;
    const { start, end } = step.block;
    // Until a move-exception has run, its value is in no register, so there is no state to leave at.
    const pollIndex = code.instructions[start].operation === "move-exception" ? start + 1 : start;
    for (let index = start; asm.block; index++) {
      this.moveTo(index);
      if (step.isLoopHeader && index === pollIndex) asm.add(POLL, [], this.state());
      if (index === end) this.flowTo(end);
      else if (index === step.end) this.deoptimize();
      else this.translation.translate(this, code.instructions[index]);
    }
  }

  private moveTo(index: number): void {
    this.index = index;
    this.cachedState = undefined;
  }

  private openLoop(): void {
    const { asm, code, values, index } = this;
    const header = new Block(asm.block!.frequency * ASSUMED_ITERATIONS);
    if (!this.result) header.entryState = this.state();
    asm.jump(header);
    asm.block = header;
    const registers = [...this.step.nest[this.step.nest.length - 1].written, code.registers].filter(
      (each) => values[each],
    );
    for (const register of registers) {
      values[register] = asm.phi([values[register]!], this.mayBeReference(index, register) ? UNKNOWN : undefined);
    }
    this.loops.set(this.step, { header, registers });
    this.moveTo(index);
  }

  private mayBeReference(index: number, register: number): boolean {
    return register === this.code.registers || this.code.referencesAt(index).includes(register);
  }

  private valuesNeededAt(index: number, result: Node | undefined): (Node | undefined)[] {
    const { code } = this;
    const values = new Array<Node | undefined>(code.registers + 1).fill(undefined);
    for (const register of code.liveAt(index)) values[register] = this.values[register];
    for (const register of code.referencesAt(index)) values[register] = this.values[register];
    const { operation } = code.instructions[index];
    if (operation === "move-exception" || operation.startsWith("move-result")) values[code.registers] = result;
    return values;
  }

  /** A register that holds a reference is kept even if it is never read again, as it is in the interpreter. */
  private capture(live: readonly number[]): FrameState {
    const { method, index, values } = this;
    const registers: number[] = [];
    const add = (register: number): void =>
      void (values[register] && !registers.includes(register) && registers.push(register));
    live.forEach(add);
    const liveCount = registers.length;
    this.code.referencesAt(index).forEach(add);
    const captured = registers.map((each) => values[each]!.current);
    return { method, index, registers, values: captured, liveCount, objects: undefined, caller: this.callerState };
  }
}
