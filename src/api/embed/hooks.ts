// TypeScript functions that replace or watch guest methods.
import { UnsupportedError } from "../../formats/errors.ts";
import { type Address, NULL, type Ref } from "../../heap/views.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { intrinsicKeyOf } from "../../runtime/emit/intrinsics.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { FixedCell, Frame, Global } from "../../runtime/layout.ts";
import { bytesOfKind, type Value } from "../../runtime/natives.ts";
import type { Bridge } from "./bridge.ts";
import { JavaException } from "./errors.ts";
import type { JavaObject } from "./java-object.ts";
import { describeMethodId } from "./method-name.ts";
import { toJava } from "./to-java.ts";
import type { Argument, JavaValue } from "./values.ts";

/** Replacements that call one another use the host's stack, which is far smaller than the guest's. */
const MAX_NESTING = 200;

/** Its objects are released when the hook returns, unless they are kept. */
export interface Invocation {
  readonly method: string;
  /** Undefined in a static method. */
  readonly receiver: JavaValue;
  readonly args: readonly JavaValue[];
}

export interface ReplacedInvocation extends Invocation {
  /** Runs the method's own code, with other arguments if any are given. */
  original(...args: Argument[]): JavaValue;
}

export interface FinishedInvocation extends Invocation {
  readonly result: JavaValue;
  readonly exception: JavaException | undefined;
}

// biome-ignore lint/suspicious/noConfusingVoidType: the replacement of a void method has no return statement
export type Replacement = (call: ReplacedInvocation) => Argument | void;
export type Watcher = (call: FinishedInvocation) => void;

/** A method has one hook at a time. Returns the function that removes this one. */
export function installHook(
  bridge: Bridge,
  methods: readonly RuntimeMethod[],
  hookOf: (method: RuntimeMethod) => (frame: Address) => void,
): () => void {
  for (const method of methods) {
    if (intrinsicKeyOf(method) !== undefined)
      throw new UnsupportedError(`a hook on ${method}, which is an instruction`);
    if (method.isAbstract) throw new UnsupportedError(`a hook on ${method}, which is abstract`);
  }
  const set = (method: RuntimeMethod, hook: RuntimeMethod["hook"]): void => {
    method.hook = hook;
    bridge.vm.interpreter.refreshEntry(method);
  };
  const hooks = new Map(methods.map((method) => [method, hookOf(method)]));
  for (const [method, hook] of hooks) set(method, hook);
  bridge.vm.jit?.invalidateAll("a method is hooked");
  return () => {
    for (const [method, hook] of hooks) if (method.hook === hook) set(method, undefined);
  };
}

export function replacing(bridge: Bridge, method: RuntimeMethod, replacement: Replacement): (frame: Address) => void {
  const { returnType } = method.proto;
  const name = describeMethodId(method.def.id, bridge.names);
  const run = (frame: Address): (() => void) => {
    const invocation = invocationAt(bridge, method, name, frame);
    const original = (...args: Argument[]): JavaValue => callOriginal(bridge, method, frame, args);
    try {
      const result = replacement({ ...invocation, original }) as Argument;
      const value = returnType === "V" ? 0 : bridge.guarded(() => toJava(bridge, result, returnType, method.owner));
      return returning(bridge, method, frame, value);
    } catch (error) {
      if (error instanceof JavaException) return throwing(bridge, error.object.ref);
      throw error;
    }
  };
  return (frame) => {
    if (bridge.calls.depth >= MAX_NESTING)
      throw new GuestError("java.lang.StackOverflowError", "hooks nest too deeply");
    bridge.calls.defer(() => bridge.objects.scope(() => run(frame)));
  };
}

/** The method runs with no TypeScript beneath it, so it may block or recurse as it likes. */
export function watching(bridge: Bridge, method: RuntimeMethod, watcher: Watcher): (frame: Address) => void {
  const { returnType, shorty } = method.proto;
  const name = describeMethodId(method.def.id, bridge.names);
  const report = (frame: Address, value: Value, hasThrown: boolean): void => {
    const isReference = hasThrown || shorty[0] === "L";
    const { handles } = bridge.vm;
    const handle = isReference ? handles.create(value as Ref) : 0;
    const current = (): Value => (isReference ? handles.get(handle) : value);
    const task = (): (() => void) => {
      const exception = hasThrown ? new JavaException(bridge.hold(current() as Ref)) : undefined;
      const result = hasThrown ? undefined : bridge.toJs(returnType, current());
      watcher({ ...invocationAt(bridge, method, name, frame), result, exception });
      const last = isReference ? handles.release(handle) : value;
      return hasThrown ? throwing(bridge, last as Ref) : returning(bridge, method, frame, last);
    };
    bridge.calls.defer(() => bridge.objects.scope(task));
  };
  return (frame) => {
    const { stack, scheduler, values } = bridge.vm;
    const continuation = {
      returned: () => report(frame, shorty[0] === "V" ? 0 : values.read(shorty[0], Global.Result), false),
      threw: (exception: Ref) => report(frame, exception, true),
    };
    stack.top = stack.writeAwait(scheduler.current, frame, continuation, NULL);
    enterOriginal(bridge, method, frame, registersAt(bridge, method, frame));
  };
}

function callOriginal(bridge: Bridge, method: RuntimeMethod, frame: Address, args: readonly Argument[]): JavaValue {
  const { returnType, shorty } = method.proto;
  const receiver: JavaObject | undefined = method.isStatic
    ? undefined
    : bridge.hold(bridge.vm.views.loadRef(frame + Frame.Registers));
  const changed = args.length > 0 ? bridge.convert(bridge.members.choose([method], args), receiver, args) : undefined;
  // Other threads may run, and collect, before this one does. Until then the values wait in the hooked frame.
  if (changed) bridge.vm.stack.writeCall(bridge.vm.stack.callerOf(frame), method, changed);
  const call = bridge.calls.beginService(
    () => enterOriginal(bridge, method, frame, registersAt(bridge, method, frame)),
    shorty[0],
  );
  bridge.calls.finish(call);
  return bridge.toJs(returnType, bridge.resultOf(call, shorty[0]));
}

function enterOriginal({ vm }: Bridge, method: RuntimeMethod, frame: Address, values: readonly Value[]): void {
  vm.stack.setTag(frame, FixedCell.Held);
  vm.stack.top = vm.stack.writeCall(vm.stack.top, method, values);
  vm.interpreter.enterUnhooked();
}

function registersAt({ vm }: Bridge, method: RuntimeMethod, frame: Address): Value[] {
  let address = frame + Frame.Registers;
  return [...method.argumentKinds].map((kind) => {
    const value = vm.values.read(kind, address);
    address += bytesOfKind(kind);
    return value;
  });
}

function invocationAt(bridge: Bridge, method: RuntimeMethod, name: string, frame: Address): Invocation {
  const types = method.isStatic ? method.proto.parameters : [method.owner.descriptor, ...method.proto.parameters];
  const args = registersAt(bridge, method, frame).map((value, i) => bridge.toJs(types[i], value));
  return { method: name, receiver: method.isStatic ? undefined : args.shift(), args };
}

/** The service that ends the hooked call with this result. */
function returning({ vm }: Bridge, method: RuntimeMethod, frame: Address, value: Value): () => void {
  const [kind] = method.proto.shorty;
  const handle = kind === "L" ? vm.handles.create(value as Ref) : 0;
  return () => {
    if (kind !== "V") vm.values.write(kind, Global.Result, kind === "L" ? vm.handles.release(handle) : value);
    vm.stack.setTag(frame, FixedCell.Finish);
  };
}

function throwing({ vm }: Bridge, exception: Ref): () => void {
  const handle = vm.handles.create(exception);
  return () => vm.exceptions.throwObject(vm.handles.release(handle));
}
