import { type Address, NULL, type Ref } from "../../../heap/views.ts";
import { instructionAt } from "../../../linker/method-bodies.ts";
import type { RuntimeClass } from "../../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../../runtime/classes/members.ts";
import type { Debugger } from "../../../runtime/debugger.ts";
import { Global, Pending } from "../../../runtime/layout.ts";
import { isDexTag } from "../../../runtime/stack.ts";
import type { GuestThread } from "../../../runtime/threads/thread.ts";
import type { Position } from "../../../runtime/tiers.ts";
import type { Vm } from "../../../runtime/vm.ts";
import { type DebugFrame, framesOf } from "../frames.ts";
import { receiverOf, registerOf } from "../locals.ts";
import { type Incoming, OBJECT, Outgoing } from "../messages.ts";
import { ErrorCode, EventKind, refuse, SuspendPolicy } from "../protocol.ts";
import type { Session } from "../session.ts";
import { type Probe, probeOf } from "./probes.ts";
import { EventRequest, type Occurrence } from "./request.ts";
import { Step } from "./step.ts";
import { Traps } from "./traps.ts";

type Match = readonly [EventRequest, Occurrence];

/** Classes are never unloaded, but every client asks to be told. */
const KINDS_WITHOUT_TRAPS = [
  EventKind.Exception,
  EventKind.ThreadStart,
  EventKind.ThreadDeath,
  EventKind.ClassPrepare,
  EventKind.ClassUnload,
  EventKind.VmDeath,
];

/** Keeps a client's requests, and turns what the VM reports into their events. */
export class Events implements Debugger {
  private readonly vm: Vm;
  private readonly requests = new Map<EventRequest, Probe | undefined>();
  private readonly traps: Traps<EventRequest>;
  private throwRequests: EventRequest[] = [];
  private lastId = 0;
  /**
   * By frame: a cell whose events have been sent, but whose instruction has yet to run. It comes back to its trap
   * after a stop, a class's initialiser or a wait for a lock.
   */
  private readonly reported = new Map<Address, Address>();
  private hasRaised = false;
  /** The threads whose exception in flight has had its stop. */
  private readonly rethrowing = new Set<GuestThread>();

  constructor(private readonly session: Session) {
    this.vm = session.vm;
    this.traps = new Traps(this.vm);
  }

  get watchesThrows(): boolean {
    return this.throwRequests.length > 0;
  }

  /** Returns the request's id. */
  add(input: Incoming): number {
    const { ids, threads } = this.session;
    const request = new EventRequest(++this.lastId, input, ids, (object) => threads.find(object));
    const probe = probeOf(this.vm, request);
    if (!probe && !KINDS_WITHOUT_TRAPS.includes(request.kind)) refuse(ErrorCode.InvalidEventType);
    this.requests.set(request, probe);
    if (probe) this.traps.arm(request, probe);
    if (request.kind === EventKind.Exception && this.throwRequests.push(request) === 1) {
      this.vm.jit?.invalidateAll("the debugger watches exceptions");
    }
    return request.id;
  }

  remove(isDoomed: (request: EventRequest) => boolean): void {
    for (const request of this.requests.keys()) {
      if (isDoomed(request) && this.requests.delete(request)) this.traps.disarm(request);
    }
    this.throwRequests = this.throwRequests.filter((request) => this.requests.has(request));
  }

  /** The thread is about to have a turn. */
  beforeTurn(thread: GuestThread): void {
    for (const [request, probe] of this.requests) {
      if (!(probe instanceof Step) || !probe.isStale || probe.options.thread !== thread) continue;
      probe.begin();
      this.traps.arm(request, probe);
    }
  }

  threadChanged(kind: EventKind.ThreadStart | EventKind.ThreadDeath, thread: GuestThread): void {
    this.report(this.matchesOf(kind, { thread: this.session.threads.objectOf(thread) }), thread);
    if (kind === EventKind.ThreadDeath) this.remove(({ step }) => step?.thread === thread);
  }

  vmStarted(main: Ref): void {
    this.session.threads.suspend();
    this.session.sendEvents(this.composite(SuspendPolicy.All, 1).byte(EventKind.VmStart).int(0).object(main));
  }

  /** Every client is told, besides by its own requests. There is nothing left to suspend. */
  vmEnded(): void {
    const ids = [...this.matchesOf(EventKind.VmDeath, { thread: NULL }).map(([{ id }]) => id), 0];
    const out = this.composite(SuspendPolicy.None, ids.length);
    for (const id of ids) out.byte(EventKind.VmDeath).int(id);
    this.session.sendEvents(out);
  }

  classLoaded(cls: RuntimeClass): void {
    if (cls.def === undefined) return;
    const { running } = this.session.threads;
    const thread = running ? this.session.threads.objectOf(running) : NULL;
    const writeDetails = (out: Outgoing): unknown => out.taggedClass(cls).string(cls.descriptor).status(cls);
    this.report(
      this.matchesOf(EventKind.ClassPrepare, { thread, cls, writeDetails }),
      thread === NULL ? undefined : running,
    );
  }

  methodPrepared(method: RuntimeMethod): void {
    this.traps.methodPrepared(method);
  }

  link(cell: Address, link: () => number): number {
    const { stack, views } = this.vm;
    const owners = this.traps.ownersAt(cell);
    const frame = stack.top;
    if (owners && this.reported.get(frame) !== cell && this.reach(owners, cell)) return 0;
    const op = this.traps.pass(cell, link);
    const willRun = views.i32[Global.Pending >> 2] === 0 && !(owners && this.willBlock(frame));
    if (willRun) this.reported.delete(frame);
    return op;
  }

  exceptionRaised(): void {
    this.hasRaised = true;
  }

  serviceEnded(): void {
    if (!this.hasRaised) return;
    this.hasRaised = false;
    const isInFlight = (this.vm.views.i32[Global.Pending >> 2] & Pending.Exception) !== 0;
    if (this.watchesThrows && isInFlight) this.stopsAtThrow(this.vm.scheduler.current);
  }

  interceptsException(): boolean {
    const { stack, scheduler } = this.vm;
    const thread = scheduler.current;
    if (this.reported.size > 0) this.forgetReported(thread);
    if (this.rethrowing.delete(thread) || !this.watchesThrows || !isDexTag(stack.tagOf(stack.top))) return false;
    return instructionAt(stack.positionOf(stack.top)).operation === "throw" && this.stopsAtThrow(thread);
  }

  private stopsAtThrow(thread: GuestThread): boolean {
    const { exceptions } = this.vm;
    if (!this.report(this.matchesOfThrow(thread), thread)) return false;
    this.session.stops.enter(exceptions.takeException(), (exception) => {
      exceptions.throwObject(exception);
      this.hasRaised = false;
      this.rethrowing.add(thread);
    });
    return true;
  }

  /** An exception is passing through the innermost frame, so its instruction will not come back to its trap. */
  private forgetReported(thread: GuestThread): void {
    for (const frame of this.reported.keys()) {
      if (frame >= thread.stack.limit && frame <= this.vm.stack.top) this.reported.delete(frame);
    }
  }

  private matchesOfThrow(thread: GuestThread): Match[] {
    const { vm } = this;
    const exception = vm.views.loadRef(Global.Exception);
    const cls = vm.classOf(exception);
    let handler: Position | undefined;
    vm.stack.walk(vm.stack.top, (method, index) => {
      const target = index < 0 ? -1 : vm.linker.handlerAt({ method, index }, cls);
      if (target >= 0) handler = { method, index: target };
      return target < 0;
    });
    const requests = this.throwRequests.filter((request) => request.admitsThrow(cls, handler !== undefined));
    // What a client's own call throws is in that call's reply.
    if (requests.length === 0 || this.session.stops.isOnErrand(thread)) return [];
    const [thrower] = framesOf(vm, thread);
    const writeDetails = (out: Outgoing): unknown => out.taggedValue(OBJECT, exception).location(handler);
    return thrower
      ? this.matchesOf(EventKind.Exception, { ...this.occurrenceAt(thrower, thread), writeDetails }, requests)
      : [];
  }

  /** Sends the events of a trap, and says whether the thread has stopped. */
  private reach(owners: ReadonlySet<EventRequest>, cell: Address): boolean {
    const { stack, scheduler } = this.vm;
    const thread = scheduler.current;
    const frame = { ...stack.positionOf(stack.top), address: stack.top };
    // Finding a field may load a class and start this again, so no filter counts until all have been asked.
    const reached = [...owners].map((request) => [request, this.requests.get(request)!.reach(frame, thread)] as const);
    const matches = reached.flatMap(([request, details]): Match[] => {
      const occurrence = details && { ...this.occurrenceAt(frame, thread), ...details };
      return occurrence && request.admits(occurrence) ? [[request, occurrence]] : [];
    });
    // A step that has ended sets its next traps between turns, even if the client wants no stop.
    const endsStep = reached.some(([{ step }, details]) => step && details);
    if (endsStep) scheduler.interrupt();
    if (!this.report(matches, thread) && !endsStep) {
      if (matches.length > 0) this.reported.set(frame.address, cell);
      return false;
    }
    this.stopBefore(frame, cell);
    return true;
  }

  /** The instruction may be about to take a result or an exception, which a collection or a call would lose. */
  private stopBefore(frame: DebugFrame, cell: Address): void {
    const { views, stack } = this.vm;
    const { operation } = instructionAt(frame);
    const slot = operation === "move-exception" ? Global.Exception : Global.Result;
    const isReference = operation === "move-exception" || operation === "move-result-object";
    const result = views.i64[Global.Result >> 3];
    this.session.stops.enter(isReference ? views.loadRef(slot) : NULL, (held) => {
      views.i64[Global.Result >> 3] = result;
      if (isReference) views.i32[slot >> 2] = held;
      if (this.traps.ownersAt(cell)) this.reported.set(stack.top, cell);
    });
  }

  private willBlock(address: Address): boolean {
    const { stack, views, monitors } = this.vm;
    const { operation, a } = instructionAt(stack.positionOf(address));
    const object = operation === "monitor-enter" ? views.loadRef(registerOf(address, a)) : NULL;
    return object !== NULL && monitors.ownerIdOf(object) !== 0 && !monitors.holds(object);
  }

  private occurrenceAt(frame: DebugFrame, thread: GuestThread): Occurrence {
    const instance = (): Ref => receiverOf(this.vm, frame);
    return { thread: this.session.threads.objectOf(thread), cls: frame.method.owner, position: frame, instance };
  }

  private matchesOf(
    kind: EventKind,
    occurrence: Occurrence,
    among: Iterable<EventRequest> = this.requests.keys(),
  ): Match[] {
    const requests = [...among].filter((request) => request.kind === kind && request.admits(occurrence));
    return requests.map((request) => [request, occurrence]);
  }

  /** Sends the events as one packet, and says whether that has suspended the thread. */
  private report(matches: readonly Match[], thread: GuestThread | undefined): boolean {
    if (matches.length === 0) return false;
    const policy: SuspendPolicy = thread ? Math.max(...matches.map(([request]) => request.policy)) : SuspendPolicy.None;
    const out = this.composite(policy, matches.length);
    for (const [{ kind, id }, { thread: object, position, writeDetails }] of matches) {
      out.byte(kind).int(id).object(object);
      if (position) out.location(position);
      writeDetails?.(out);
    }
    if (matches.some(([{ isSpent }]) => isSpent)) this.remove(({ isSpent }) => isSpent);
    if (policy !== SuspendPolicy.None) this.session.threads.suspend(policy === SuspendPolicy.All ? undefined : thread);
    this.session.sendEvents(out);
    return policy !== SuspendPolicy.None;
  }

  private composite(policy: SuspendPolicy, count: number): Outgoing {
    return new Outgoing(this.session.ids).byte(policy).int(count);
  }
}
