// Calls that a client makes on a thread that has stopped at an event.
import { Access } from "../../../formats/dex/access-flags.ts";
import { NULL, type Ref } from "../../../heap/views.ts";
import { calledMethod } from "../../../linker/flow/string-init.ts";
import type { RuntimeClass } from "../../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../../runtime/classes/members.ts";
import { Global } from "../../../runtime/layout.ts";
import type { Value } from "../../../runtime/natives.ts";
import type { GuestThread } from "../../../runtime/threads/thread.ts";
import type { Vm } from "../../../runtime/vm.ts";
import { OBJECT } from "../messages.ts";
import { ErrorCode, refuse } from "../protocol.ts";
import { type Exchange, LATER } from "../session.ts";
import type { Commands } from "./index.ts";

const enum InvokeOption {
  SingleThreaded = 1,
  NonVirtual = 2,
}

/** What a client may allocate past the limit: it has most to ask when the heap is full. */
const OVERDRAFT_BYTES = 1 << 20;

export function withOverdraft<Result>({ heap }: Vm, allocate: () => Result): Result {
  heap.overdraftBytes += OVERDRAFT_BYTES;
  try {
    return allocate();
  } finally {
    heap.overdraftBytes -= OVERDRAFT_BYTES;
  }
}

interface Call {
  readonly thread: GuestThread;
  readonly method: RuntimeMethod;
  /** With the receiver, unless the call makes it. */
  readonly args: readonly Value[];
  readonly options: number;
  /** The class to make an instance of. */
  readonly made?: RuntimeClass;
}

function readCall({ session, input }: Exchange, object: Ref, method: RuntimeMethod): Call {
  const thread = session.threads.suspended(object);
  const { parameters } = method.proto;
  session.stops.check(thread);
  if (input.int() !== parameters.length) refuse(ErrorCode.IllegalArgument);
  return { thread, method, args: parameters.map((type) => input.taggedValue(type)), options: input.int() };
}

function invoke({ session, vm, out, reply }: Exchange, { thread, method, args, options, made }: Call): typeof LATER {
  const { stack, handles, heap } = vm;
  const resumed = options & InvokeOption.SingleThreaded ? thread : undefined;
  const values = made ? [NULL, ...args] : args;
  const held = values.map((value, i) => (method.argumentKinds[i] === "L" ? handles.create(value as Ref) : undefined));
  const type = made?.descriptor ?? method.proto.returnType;

  function finish(result: Value, exception: Ref): void {
    for (const handle of held) if (handle !== undefined) handles.release(handle);
    heap.overdraftBytes -= OVERDRAFT_BYTES;
    if (session.isClosed) return;
    const { objects } = session.ids;
    if (exception !== NULL) out.taggedValue(OBJECT, NULL);
    else out.taggedValue(type, type.length > 1 ? objects.keepFresh(result as Ref) : result);
    out.taggedValue(OBJECT, objects.keepFresh(exception));
    session.threads.suspend(resumed);
    reply();
  }

  function begin(): void {
    stack.awaitIfInterrupted({ returned: begin }, () => {
      if (made || method.isStatic) vm.ensureInitialized(made ?? method.owner);
    });
    if (made) handles.set(held[0]!, vm.objects.newInstance(made));
    const current = values.map((value, i) => (held[i] === undefined ? value : handles.get(held[i])));
    stack.top = stack.writeCall(stack.top, method, current);
  }

  session.stops.send(thread, () => {
    heap.overdraftBytes += OVERDRAFT_BYTES;
    const returned = (): void => finish(made ? handles.get(held[0]!) : vm.values.read(type, Global.Result), NULL);
    stack.top = stack.writeAwait(thread, stack.top, { returned, threw: (exception) => finish(NULL, exception) }, NULL);
    begin();
  });
  session.threads.resume(resumed);
  return LATER;
}

function invokeStatic(exchange: Exchange): typeof LATER {
  const { input } = exchange;
  input.cls();
  const call = readCall(exchange, input.object("t"), input.method());
  return call.method.isStatic && call.method.name !== "<clinit>"
    ? invoke(exchange, call)
    : refuse(ErrorCode.InvalidMethod);
}

export const INVOKE_COMMANDS: Commands = {
  "3.3 InvokeMethod": invokeStatic,
  "3.4 NewInstance"(exchange) {
    const { input } = exchange;
    const made = input.cls();
    const call = readCall(exchange, input.object("t"), input.method());
    const { name, owner, def } = call.method;
    if (name !== "<init>" || owner !== made || made.accessFlags & Access.Abstract) refuse(ErrorCode.InvalidMethod);
    const factory = calledMethod(def.id);
    return invoke(
      exchange,
      factory === def.id ? { ...call, made } : { ...call, method: made.method(factory.name, factory.proto.descriptor) },
    );
  },
  "5.1 InvokeMethod": invokeStatic,
  "9.6 InvokeMethod"(exchange) {
    const { vm, input } = exchange;
    const receiver = input.object();
    const call = readCall(exchange, input.object("t"), input.memberMethod());
    const [cls, named] = [vm.classOf(receiver), call.method];
    if (named.isStatic) return invoke(exchange, call);
    if (named.name === "<init>" || !cls.isSubtypeOf(named.owner)) refuse(ErrorCode.InvalidMethod);
    const isVirtual = named.isVirtual && (call.options & InvokeOption.NonVirtual) === 0;
    return invoke(exchange, {
      ...call,
      method: isVirtual ? vm.linker.selectMethod(cls, named) : named,
      args: [receiver, ...call.args],
    });
  },
};
