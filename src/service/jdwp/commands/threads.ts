// Threads, their groups and their frames.
import { isReferenceType } from "../../../formats/classfile/descriptors.ts";
import { NULL, type Ref } from "../../../heap/views.ts";
import { type GuestThread, ThreadState } from "../../../runtime/threads/thread.ts";
import type { Vm } from "../../../runtime/vm.ts";
import { type DebugFrame, framesOf, interpretedFrame } from "../frames.ts";
import { Local, receiverOf } from "../locals.ts";
import { isObjectTag, OBJECT } from "../messages.ts";
import { ErrorCode, refuse } from "../protocol.ts";
import type { Exchange } from "../session.ts";
import type { Commands } from "./index.ts";

const enum Status {
  NotStarted = -1,
  Zombie,
  Running,
  Sleeping,
  Monitor,
  Wait,
}

const fieldOf = (vm: Vm, object: Ref, name: string): Ref => vm.views.loadRef(vm.objects.fieldOf(object, name));
export const parentOf = (vm: Vm, group: Ref): Ref => fieldOf(vm, group, "parent");

function nameOf(vm: Vm, object: Ref): string {
  const name = fieldOf(vm, object, "name");
  return name === NULL ? "" : vm.strings.read(name);
}

function statusOf(vm: Vm, thread: GuestThread): Status {
  if (thread.state === ThreadState.Runnable) return Status.Running;
  const [innermost] = framesOf(vm, thread);
  if (innermost === undefined) return Status.Wait;
  if (thread.state === ThreadState.Blocked) return Status.Monitor;
  return innermost.method.qualifiedName === "java.lang.Thread.sleep" ? Status.Sleeping : Status.Wait;
}

function changeSuspension({ session, input }: Exchange, change: (thread: GuestThread) => void): void {
  const thread = session.threads.find(input.object("t"));
  if (thread) change(thread);
}

const readSuspended = ({ session, input }: Exchange): GuestThread => session.threads.suspended(input.object("t"));
const readFrame = (exchange: Exchange): DebugFrame =>
  interpretedFrame(exchange.vm, readSuspended(exchange), exchange.input.id());

export const THREAD_COMMANDS: Commands = {
  "11.1 Name": ({ vm, input, out }) => out.string(nameOf(vm, input.object("t"))),
  "11.2 Suspend": (exchange) => changeSuspension(exchange, (thread) => exchange.session.threads.suspend(thread)),
  "11.3 Resume": (exchange) => changeSuspension(exchange, (thread) => exchange.session.resume(thread)),
  "11.4 Status"({ session: { threads }, vm, input, out }) {
    const object = input.object("t");
    const thread = threads.find(object);
    if (thread) out.int(statusOf(vm, thread)).int(Number(threads.countOf(thread) > 0));
    else out.int(fieldOf(vm, object, "threadStatus") === 0 ? Status.NotStarted : Status.Zombie).int(0);
  },
  "11.5 ThreadGroup": ({ vm, input, out }) => out.object(fieldOf(vm, input.object("t"), "group")),
  "11.6 Frames"(exchange) {
    const { vm, input, out } = exchange;
    const frames = [...framesOf(vm, readSuspended(exchange))];
    const [first, count] = [input.int(), input.int()];
    if (first < 0 || first > frames.length) refuse(ErrorCode.InvalidIndex);
    if (count < -1 || first + count > frames.length) refuse(ErrorCode.InvalidLength);
    let id = frames.length - first;
    out.list(frames.slice(first, count < 0 ? undefined : first + count), (frame) => out.long(id--).location(frame));
  },
  "11.7 FrameCount": (exchange) => exchange.out.int([...framesOf(exchange.vm, readSuspended(exchange))].length),
  "11.12 SuspendCount"({ session: { threads }, input, out }) {
    const thread = threads.find(input.object("t"));
    out.int(thread ? threads.countOf(thread) : 0);
  },

  "12.1 Name": ({ vm, input, out }) => out.string(nameOf(vm, input.object("g"))),
  "12.2 Parent": ({ vm, input, out }) => out.object(parentOf(vm, input.object("g"))),
  "12.3 Children"({ session: { threads }, vm, input, out }) {
    const group = input.object("g");
    const members = threads.all().map((thread) => threads.objectOf(thread));
    const groups = fieldOf(vm, group, "groups");
    out.list(
      members.filter((thread) => fieldOf(vm, thread, "group") === group),
      (thread) => out.object(thread),
    );
    out.list(groups === NULL ? [] : vm.objects.elementsOf(groups).filter((each) => each !== NULL), (each) =>
      out.object(each),
    );
  },

  "16.1 GetValues"(exchange) {
    const { vm, input, out } = exchange;
    const frame = readFrame(exchange);
    const locals = input.list(() => {
      const local = new Local(vm, frame, input.int());
      return isObjectTag(input.tag()) === isReferenceType(local.type) ? local : refuse(ErrorCode.TypeMismatch);
    });
    out.list(locals, (local) => out.taggedValue(local.type, local.read()));
  },
  "16.2 SetValues"(exchange) {
    const { vm, input } = exchange;
    const frame = readFrame(exchange);
    input.list(() => {
      const local = new Local(vm, frame, input.int());
      local.write(input.taggedValue(local.type));
    });
  },
  "16.3 ThisObject": (exchange) => exchange.out.taggedValue(OBJECT, receiverOf(exchange.vm, readFrame(exchange))),
};
