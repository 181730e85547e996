import { positionsOf } from "../../../formats/dex/debug-info.ts";
import type { Instruction } from "../../../formats/dex/instructions.ts";
import { codeOf, instructionAt } from "../../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../../runtime/classes/members.ts";
import type { GuestThread } from "../../../runtime/threads/thread.ts";
import type { Vm } from "../../../runtime/vm.ts";
import { type DebugFrame, deoptimize, framesOf } from "../frames.ts";
import type { Probe } from "./probes.ts";
import type { EventRequest, Occurrence, StepOptions } from "./request.ts";

/**
 * Traps the methods that the thread is in and, to step into a call, the start of every other. So a call that is stepped
 * over runs at full speed. Frames are compared by address, which lasts because all those of the thread are interpreted.
 */
export class Step implements Probe {
  methods: RuntimeMethod[] | undefined;
  /** Whether the traps are for a step that has ended. */
  isStale = false;
  private onStack = new Set<RuntimeMethod>();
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
    const frames = [...framesOf(vm, options.thread)];
    this.onStack = new Set(frames.map(({ method }) => method));
    this.methods = options.depth === "into" ? undefined : [...this.onStack];
    this.isStale = false;
    this.startFrom(frames[0]);
  }

  select(method: RuntimeMethod): ((instruction: Instruction, index: number) => boolean) | undefined {
    if (!this.request.admitsClass(method.owner)) return undefined;
    const { item, instructions } = codeOf(method);
    const firstPc = this.isByLine ? positionsOf(item)[0]?.pc : 0;
    if (firstPc === undefined) return undefined;
    const isWhole = this.onStack.has(method);
    return ({ pc }, index) => (isWhole ? pc >= firstPc : pc === firstPc) && instructions[index - 1]?.pc !== pc;
  }

  reach(frame: DebugFrame, thread: GuestThread): Partial<Occurrence> | undefined {
    if (thread !== this.options.thread || !this.endsAt(frame)) return undefined;
    this.startFrom(frame);
    this.isStale = true;
    return {};
  }

  /** Code without lines is stepped by instructions. */
  private get isByLine(): boolean {
    return this.options.isByLine && (this.originLine !== -1 || this.origin === undefined);
  }

  private startFrom(frame: DebugFrame | undefined): void {
    this.origin = frame;
    this.originLine = frame ? this.vm.linker.lineAt(frame) : -1;
  }

  private endsAt(frame: DebugFrame): boolean {
    const { origin, options } = this;
    if (origin === undefined || frame.address > origin.address) return true;
    if (frame.address < origin.address || frame.method !== origin.method) return options.depth === "into";
    if (options.depth === "out") return false;
    if (this.isByLine) return this.vm.linker.lineAt(frame) !== this.originLine;
    return instructionAt(frame).pc !== instructionAt(origin).pc;
  }
}
