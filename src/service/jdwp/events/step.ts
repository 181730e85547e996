import { positionsOf } from "../../../formats/dex/debug-info.ts";
import type { Instruction } from "../../../formats/dex/instructions.ts";
import { codeOf, instructionAt } from "../../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../../runtime/classes/members.ts";
import type { GuestThread } from "../../../runtime/threads/thread.ts";
import type { Position } from "../../../runtime/tiers.ts";
import type { Vm } from "../../../runtime/vm.ts";
import { type DebugFrame, deoptimize, framesOf } from "../frames.ts";
import type { Probe } from "./probes.ts";
import type { EventRequest, Occurrence, StepOptions } from "./request.ts";

/**
 * Traps the ways out of the current line, the places that the thread's callers return to and, to step into a call, the
 * start of every method. Frames are compared by address, which lasts because all those of the thread are interpreted.
 */
export class Step implements Probe {
  methods: RuntimeMethod[] | undefined;
  /** Whether the traps are for a step that has ended. */
  isStale = false;
  /** The instructions at which a frame of the thread can end the step. */
  private readonly exits = new Map<RuntimeMethod, Set<number>>();
  private origin: DebugFrame | undefined;
  private originLine = -1;

  constructor(
    private readonly vm: Vm,
    private readonly request: EventRequest,
    readonly options: StepOptions,
  ) {
    this.begin();
  }

  /** The thread must not be running. Afterwards the traps must be set again. */
  begin(): void {
    const { vm, options } = this;
    deoptimize(vm, options.thread);
    const [origin, ...callers] = framesOf(vm, options.thread);
    this.origin = origin;
    this.originLine = origin ? vm.linker.lineAt(origin) : -1;
    this.exits.clear();
    if (origin && options.depth !== "out") this.addExits(origin, (index) => !this.hasMovedOn({ ...origin, index }));
    // A caller runs its instruction again if it was only waiting for a class's initialiser.
    for (const caller of callers) this.addExits(caller, () => false).add(caller.index);
    this.methods = options.depth === "into" ? undefined : [...this.exits.keys()];
    this.isStale = false;
  }

  select(method: RuntimeMethod): ((instruction: Instruction, index: number) => boolean) | undefined {
    if (!this.request.admitsClass(method.owner)) return undefined;
    const { item, instructions } = codeOf(method);
    const firstPc = this.isByLine ? positionsOf(item)[0]?.pc : 0;
    if (firstPc === undefined) return undefined;
    const start = this.options.depth === "into" ? instructions.findIndex(({ pc }) => pc === firstPc) : -1;
    const exits = this.exits.get(method);
    return (_, index) => index === start || (exits?.has(index) ?? false);
  }

  reach(frame: DebugFrame, thread: GuestThread): Partial<Occurrence> | undefined {
    if (thread !== this.options.thread || !this.endsAt(frame)) return undefined;
    this.isStale = true;
    return {};
  }

  /** Code without lines is stepped by instructions. */
  private get isByLine(): boolean {
    return this.options.isByLine && (this.originLine !== -1 || this.origin === undefined);
  }

  /** Follows the code from a position for as long as the step `goesOn`. Returns all the exits of the method. */
  private addExits({ method, index: first }: Position, goesOn: (index: number) => boolean): Set<number> {
    const exits = this.exits.get(method) ?? this.exits.set(method, new Set()).get(method)!;
    if (first < 0) return exits;
    const { instructions } = codeOf(method);
    const passed = new Set([first]);
    for (const index of passed) {
      const { target, cases, handlers } = instructions[index];
      for (const next of [index + 1, target, ...(cases?.targets ?? []), ...handlers.map((each) => each.target)]) {
        if (instructions[next] === undefined || passed.has(next)) continue;
        // The VM may run several instructions for one of the file's.
        (instructions[next].pc === instructions[next - 1]?.pc || goesOn(next) ? passed : exits).add(next);
      }
    }
    return exits;
  }

  /** For a position in the origin's frame. */
  private hasMovedOn(position: Position): boolean {
    if (this.isByLine) return this.vm.linker.lineAt(position) !== this.originLine;
    return instructionAt(position).pc !== instructionAt(this.origin!).pc;
  }

  private endsAt(frame: DebugFrame): boolean {
    const { origin, options } = this;
    if (origin === undefined || frame.address > origin.address) return true;
    if (frame.address < origin.address || frame.method !== origin.method) return options.depth === "into";
    return options.depth !== "out" && this.hasMovedOn(frame);
  }
}
