// The requests that watch code. Each says where it needs traps, and what it means when one is reached.
import type { Instruction } from "../../../formats/dex/instructions.ts";
import { NULL } from "../../../heap/views.ts";
import { codeOf, instructionAt } from "../../../linker/method-bodies.ts";
import { resolveField } from "../../../linker/resolution.ts";
import type { RuntimeField, RuntimeMethod } from "../../../runtime/classes/members.ts";
import type { GuestThread } from "../../../runtime/threads/thread.ts";
import type { Vm } from "../../../runtime/vm.ts";
import type { DebugFrame } from "../frames.ts";
import { registerOf } from "../locals.ts";
import { OBJECT, type Outgoing } from "../messages.ts";
import { ErrorCode, EventKind, refuse } from "../protocol.ts";
import type { EventRequest, Occurrence } from "./request.ts";
import { Step } from "./step.ts";
import type { Selector } from "./traps.ts";

export interface Probe extends Selector {
  /** Undefined if nothing has happened that the request is about. */
  reach(frame: DebugFrame, thread: GuestThread): Partial<Occurrence> | undefined;
}

/** Undefined for a kind of event that needs no traps. */
export function probeOf(vm: Vm, request: EventRequest): Probe | undefined {
  const required = <Value>(value: Value | undefined): Value => value ?? refuse(ErrorCode.IllegalArgument);
  switch (request.kind) {
    case EventKind.Breakpoint:
      return breakpoint(required(request.location));
    case EventKind.Step:
      return new Step(vm, request, required(request.step));
    case EventKind.MethodEntry:
      return methodEntry(request);
    case EventKind.MethodExit:
    case EventKind.MethodExitWithValue:
      return methodExit(vm, request);
    case EventKind.FieldAccess:
    case EventKind.FieldModification:
      return fieldWatch(vm, required(request.field), request.kind === EventKind.FieldModification);
    default:
      return undefined;
  }
}

function breakpoint({ method, pc }: { method: RuntimeMethod; pc: number }): Probe {
  // The VM may run several instructions for one of the file's.
  const isFirstAtPc = (each: Instruction, index: number): boolean =>
    each.pc === pc && codeOf(method).instructions[index - 1]?.pc !== pc;
  return { methods: [method], select: () => isFirstAtPc, reach: () => ({}) };
}

const mayGoToStart = ({ target, cases }: Instruction): boolean => target === 0 || (cases?.targets.includes(0) ?? false);

/** A loop may lead to the first instruction too, so each branch there, and what follows it, is also trapped. */
function methodEntry(request: EventRequest): Probe {
  const looping = new WeakSet<GuestThread>();
  return {
    select(method) {
      if (!request.admitsClass(method.owner)) return undefined;
      const { instructions } = codeOf(method);
      const forks = (each: Instruction): boolean => mayGoToStart(each) && each.spec.flow !== "goto";
      const hasFork = instructions.some(forks);
      return (each, index) => index === 0 || hasFork || mayGoToStart(each);
    },
    reach(frame, thread) {
      const isEntry = !looping.delete(thread) && frame.index === 0;
      if (mayGoToStart(instructionAt(frame))) looping.add(thread);
      return isEntry ? {} : undefined;
    },
  };
}

function methodExit(vm: Vm, request: EventRequest): Probe {
  const isReturn = ({ operation }: Instruction): boolean => operation.startsWith("return");
  return {
    select: (method) => (request.admitsClass(method.owner) ? isReturn : undefined),
    reach(frame) {
      const type = frame.method.proto.returnType;
      const value = type === "V" ? 0 : vm.values.read(type, registerOf(frame.address, instructionAt(frame).a));
      return request.kind === EventKind.MethodExit ? {} : { writeDetails: (out) => out.taggedValue(type, value) };
    },
  };
}

function fieldWatch(vm: Vm, field: RuntimeField, isModification: boolean): Probe {
  return {
    select:
      ({ owner }) =>
      ({ spec, index }) =>
        spec.pool === "field" &&
        (spec.writes === undefined) === isModification &&
        owner.def!.dex.field(index).name === field.name,
    reach(frame) {
      const { owner } = frame.method;
      const { a, b, index, operation } = instructionAt(frame);
      if (resolveField(vm.linker, owner, owner.def!.dex.field(index), operation) !== field) return undefined;
      const object = field.isStatic ? NULL : vm.views.loadRef(registerOf(frame.address, b));
      if (!field.isStatic && object === NULL) return undefined;
      const writeDetails = (out: Outgoing): void => {
        out.taggedClass(field.owner).field(field).taggedValue(OBJECT, object);
        if (isModification) out.taggedValue(field.type, vm.values.read(field.type, registerOf(frame.address, a)));
      };
      return { instance: () => object, writeDetails };
    },
  };
}
