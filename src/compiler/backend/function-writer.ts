// Writes a graph as one Wasm function. A method's takes `(callerFrame, arguments..., method)` and returns its value;
// a loop entry's takes `(callerFrame, method)` and leaves the value in `Global.Result`.

import type { Barrier } from "../../heap/collectors/collector.ts";
import { instructionAt } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { valueTypeOfKind } from "../../runtime/emit/context.ts";
import type { Helpers } from "../../runtime/emit/helpers.ts";
import { registerStorage } from "../../runtime/emit/storage.ts";
import { Global, HOST_BYTES_PER_STACK_BYTE, MethodRecord, Pending } from "../../runtime/layout.ts";
import {
  br,
  brIf,
  type Code,
  Label,
  type Local,
  labelledBlock,
  rarely,
  ret,
  select,
  UNREACHABLE,
  ValueType,
} from "../../wasm/code.ts";
import { i32, plus, setWordAt, wordAt } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import type { Batch } from "../batch.ts";
import { TooComplex } from "../compilation.ts";
import { IS_PENDING, kindsOf } from "../ir/control-operators.ts";
import type { Block, FrameState, Graph, Node } from "../ir/graph.ts";
import { BRANCH, Effect, ExitReason, GOTO, isSwitch, type Lowering } from "../ir/operator.ts";
import { constantFor } from "../ir/referent.ts";
import type { Unit } from "../sites.ts";
import { signatureOf } from "../stubs.ts";
import type { Support } from "../support.ts";
import { Exits } from "./exits.ts";
import { Liveness } from "./liveness.ts";
import { Structure } from "./structure.ts";
import { type Copies, Copy, Values } from "./values.ts";

/** With its expansion, it must fit the stack's guard. */
const MAX_FRAME_BYTES = 8 * 1024;
/** The engine's baseline code gives each local eight bytes of host stack, beside this much of its own. */
const HOST_FRAME_OVERHEAD_BYTES = 96;

const hasHandlers = (state: FrameState | undefined): boolean =>
  state !== undefined && (instructionAt(state).handlers.length > 0 || hasHandlers(state.caller));

const sharesExit = ({ state, operator }: Node, guard: Node): boolean =>
  state === guard.state && operator.exitReason === guard.operator.exitReason;

export class FunctionWriter implements Lowering {
  readonly helpers: Helpers;
  readonly barrier: Barrier;
  readonly support: Support;
  readonly frame: Local;
  readonly callerFrame: Local;
  node!: Node;

  private readonly liveness: Liveness;
  private readonly values: Values;
  private readonly exits: Exits;
  private readonly structure: Structure;
  private readonly deoptimize = new Label();
  /** The loop iterations left until the next poll, and the polls so far. */
  private readonly countdown: Local;
  private readonly strides: Local;
  private readonly temps: Local[] = [];
  private readonly busyTemps = new Set<Local>();
  /** For each call whose exceptions the code catches, by its block: what it saves if the stack unwinds instead. */
  private readonly parking = new Map<Block, Code>();
  private guardExit: Label | undefined;
  private youngest: Node | undefined;
  private makesCalls = false;

  constructor(
    private readonly batch: Batch,
    private readonly unit: Unit,
    private readonly graph: Graph,
    private readonly owner: WasmFunction,
  ) {
    this.helpers = batch.helpers;
    this.barrier = batch.barrier;
    this.support = batch.support;
    [this.callerFrame] = owner.parameters;
    this.frame = owner.local(ValueType.I32);
    this.countdown = owner.local(ValueType.I32);
    this.strides = owner.local(ValueType.I32);
    this.structure = new Structure(graph.loops);
    this.liveness = new Liveness(graph);
    this.values = new Values(graph, this.liveness, owner, this.frame);
    this.exits = new Exits(unit, batch.sites, this.values, this.frame, batch.exitBuffer);
  }

  write(): Code {
    const { owner, unit, frame, callerFrame } = this;
    const body = this.writeBlocks();
    const hostBytes = HOST_FRAME_OVERHEAD_BYTES + 8 * (owner.locals.length + owner.parameters.length);
    unit.frameBytes = (Math.max(this.exits.frameEnd, hostBytes / HOST_BYTES_PER_STACK_BYTE) + 3) & ~3;
    if (unit.frameBytes > MAX_FRAME_BYTES) throw new TooComplex();
    const { result } = owner.signature;
    return [
      this.makesCalls && unit.loopEntry === undefined ? this.checkEntry() : [],
      this.countdown.set(this.sharesCountdown ? wordAt(Global.LoopCountdown) : i32.const(this.batch.pollStride)),
      frame.set(plus(callerFrame, -unit.frameBytes)),
      labelledBlock(this.deoptimize, [body, UNREACHABLE]),
      this.support.deoptimize.call(frame, callerFrame),
      result === undefined ? [] : registerStorage(result).load(i32.const(0), Global.Result),
    ];
  }

  temp(type: ValueType): Local {
    const free = this.temps.find((each) => each.type === type && !this.busyTemps.has(each));
    const local = free ?? this.temps[this.temps.push(this.owner.local(type)) - 1];
    this.busyTemps.add(local);
    return local;
  }

  /** The interpreter runs the instruction again, and meets the same fault. */
  fault(): Code {
    return this.exit(ExitReason.Routine);
  }

  safepoint(statement: (frame: Code) => Code): Code {
    const { values, node } = this;
    const roots = this.liveness.rootsAt.get(node)!;
    return [
      roots.filter((root) => !values.has(root, Copy.Slot)).map((root) => values.store(root)),
      this.exits.collecting(node.state!, roots),
      statement(this.frame),
      roots.filter((root) => values.has(root, Copy.Local)).map((root) => values.load(root)),
    ];
  }

  parameter(position: number): Code {
    return this.owner.parameters[1 + position];
  }

  exit(reason: ExitReason): Code {
    const { save, mark } = this.exits.leaving(this.node.state!, reason);
    return [save, mark, br(this.deoptimize)];
  }

  exitIf(condition: Code): Code {
    return brIf(this.guardExit!, condition, "unlikely");
  }

  isYoung(object: Node): boolean {
    return object === this.youngest;
  }

  invoke(kinds: string, args: readonly Code[], record: Code, known?: RuntimeMethod): Code {
    const { batch, unit } = this;
    if (known === unit.method && unit.loopEntry === undefined) return this.owner.linkedCall(this.frame, args, record);
    const direct = known && batch.functionOf(known);
    if (direct) return direct.call(this.frame, args, record);
    let slot = i32.load(record, MethodRecord.Entry);
    if (known) {
      batch.stubs.makeCallable(known);
    } else {
      const entry = this.temp(ValueType.I32);
      slot = [entry.set(slot), select(entry, entry, this.bridgeOf(kinds))];
    }
    return batch.module.callIndirect(signatureOf(kinds), slot, [this.frame, args, record]);
  }

  poll(weight: number, computedWeight?: Code): Code {
    const { countdown, strides, batch } = this;
    const mustLeave = this.support.pollLoop.call(
      constantFor(this.unit.id, { kind: "unit" }),
      strides.tee(plus(strides, 1)),
    );
    const restart = batch.isMetered ? this.showToMeter() : countdown.set(i32.const(batch.pollStride));
    const slow = [restart, rarely(mustLeave, this.exit(ExitReason.Routine))];
    const left = computedWeight === undefined ? plus(countdown, -weight) : i32.sub(countdown, computedWeight);
    return rarely(i32.le_s(countdown.tee(left), i32.const(0)), slow);
  }

  /** The countdown's overshoot is charged or carried over, so that a poll is sampled as often as its weight says. */
  private showToMeter(): Code {
    const { countdown, batch } = this;
    const carried = i32.rem_s(countdown, i32.const(batch.pollStride));
    return [
      this.exits.collecting(this.node.state!, []),
      setWordAt(Global.StackTop, this.frame),
      setWordAt(Global.PollBudget, i32.add(wordAt(Global.PollBudget), i32.sub(countdown, carried))),
      countdown.set(plus(carried, batch.pollStride)),
    ];
  }

  parkIfUnwinding(): Code {
    return rarely(i32.and(wordAt(Global.Pending), i32.const(Pending.Unwind)), [
      this.parking.get(this.node.block!.predecessors[0])!,
      this.leave(),
    ]);
  }

  leave(value?: Code): Code {
    return [this.sharesCountdown ? setWordAt(Global.LoopCountdown, this.countdown) : [], this.returnWith(value)];
  }

  private get sharesCountdown(): boolean {
    return this.batch.isMetered && this.graph.loops.length > 0;
  }

  private returnWith(value: Code | undefined): Code {
    const type = valueTypeOfKind(this.unit.method.proto.shorty[0]);
    if (type === undefined) return ret();
    if (this.unit.loopEntry === undefined) return ret(value ?? this.temp(type));
    return [value === undefined ? [] : registerStorage(type).store(i32.const(0), value, Global.Result), ret()];
  }

  private bridgeOf(kinds: string): Code {
    return constantFor(this.batch.stubs.bridgeOf(kinds), { kind: "bridge", kinds });
  }

  /** A method that calls nothing needs no check: its frame fits the stack's guard, and it cannot recurse. */
  private checkEntry(): Code {
    const { batch, owner, unit, countdown: budget } = this;
    const kinds = kindsOf(unit.method);
    const interpret = ret(batch.module.callIndirect(signatureOf(kinds), this.bridgeOf(kinds), owner.parameters));
    const isLow = i32.lt_s(this.callerFrame, wordAt(Global.StackLimit));
    if (unit.method.isUninterruptible) return rarely(isLow, interpret);
    const [due, go] = [new Label(), new Label()];
    const checks = [
      brIf(due, isLow, "unlikely"),
      setWordAt(Global.PollBudget, budget.tee(plus(wordAt(Global.PollBudget), -1))),
      brIf(go, i32.ge_s(budget, i32.const(0)), "likely"),
    ];
    return labelledBlock(go, [labelledBlock(due, checks), interpret]);
  }

  private writeBlocks(): Code {
    const { values, structure } = this;
    const { blocks } = this.graph;
    const [atStart, atEnd]: Copies[][] = [[], []];
    const bodies = blocks.map((block) => {
      const earlier = block.predecessors.filter(({ order }) => order < block.order);
      const busiest = earlier.sort((a, b) => b.frequency - a.frequency)[0];
      values.enter(block, busiest && atEnd[busiest.order]);
      atStart[block.order] = new Map(values.copies);
      this.youngest = undefined;
      const code = this.writeNodes(block);
      atEnd[block.order] = values.copies;
      return code;
    });
    for (const block of blocks) {
      if (block.last.operator !== GOTO) continue;
      const [to] = block.successors;
      bodies[block.order].push(
        values.cross(block, atEnd[block.order], to, atStart[to.order]),
        structure.goto(block, to),
      );
    }
    return structure.nest(blocks, (block) => bodies[block.order]);
  }

  private writeNodes(block: Block): Code[] {
    const { nodes } = block;
    const code: Code[] = [];
    for (let i = 0; i < nodes.length; ) {
      const first = nodes[i];
      if (first.operator.effect !== Effect.Guard) {
        code.push(this.writeNode(block, first, nodes[++i]));
        continue;
      }
      // The guards that share a state share an exit. No safepoint lies between them, so its values stay put.
      let end = i + 1;
      for (let j = end; nodes[j].operator.effect <= Effect.Read || sharesExit(nodes[j], first); j++)
        if (nodes[j].state) end = j + 1;
      this.node = first;
      const [failed, passed, exit] = [new Label(), new Label(), this.exit(first.operator.exitReason!)];
      this.guardExit = failed;
      const run: Code[] = [];
      while (i < end) run.push(this.writeNode(block, nodes[i], nodes[++i]));
      code.push(labelledBlock(passed, [labelledBlock(failed, [run, br(passed)]), exit]));
    }
    return code;
  }

  private writeNode(block: Block, node: Node, next: Node | undefined): Code {
    const { values, structure } = this;
    const { operator, inputs } = node;
    this.node = node;
    this.busyTemps.clear();
    const reloads = inputs.map((input) => values.ensure(input, Copy.Local));
    const args = inputs.map((input, i) => values.read(input, operator.operands[i]));
    if (operator === GOTO) return [];
    if (operator === BRANCH) return [reloads, structure.branch(block, args[0])];
    if (isSwitch(operator)) return structure.switch(block, operator, args[0]);
    const code = operator.emit(this, ...args);
    if (operator.effect === Effect.Call) return [reloads, this.writeCall(node, code, next!.operator === IS_PENDING)];
    if (operator.effect === Effect.Allocate) this.youngest = node;
    return [reloads, node.type === undefined ? code : values.define(node, code)];
  }

  private writeCall(node: Node, call: Code, catches: boolean): Code {
    const { values } = this;
    const state = node.state!;
    const roots = this.liveness.rootsAt.get(node)!;
    const spills = roots.map((root) => values.ensure(root, Copy.Slot));
    for (const root of roots) values.copies.set(root, Copy.Slot);
    const { mark, save } = this.exits.calling(state, roots);
    const code = [spills, mark, node.type === undefined ? call : values.define(node, call)];
    this.youngest = undefined;
    this.makesCalls = true;
    if (catches) {
      this.parking.set(node.block!, save);
      return code;
    }
    // A handler that was not compiled is for the interpreter to run.
    const toHandler = hasHandlers(state)
      ? brIf(this.deoptimize, i32.eq(wordAt(Global.Pending), i32.const(Pending.Exception)))
      : [];
    return [code, rarely(wordAt(Global.Pending), [save, toHandler, this.leave()])];
  }
}
