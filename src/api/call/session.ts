// Calls as a command line or a batch file asks for them: one that fails costs only itself.
import { InputError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Bridge } from "../embed/bridge.ts";
import { readField } from "../embed/fields.ts";
import { type CreateOptions, createGuestVm, type GuestVm } from "../embed/guest-vm.ts";
import { JavaObject } from "../embed/java-object.ts";
import { methodError, splitMember } from "../embed/method-name.ts";
import { gatherRest, passedTypes } from "../embed/overloads.ts";
import { toJava } from "../embed/to-java.ts";
import { toPlain } from "../embed/to-plain.ts";
import { type Argument, CONTEXT_TYPES, type JavaValue } from "../embed/values.ts";
import { failureOf, type Outcome } from "./outcome.ts";

export interface CallRequest {
  readonly method: string;
  readonly args: readonly Argument[];
  /** For an instance method: a list of constructor arguments, an object of fields, or a value of a library type. */
  readonly this?: Argument;
}

export class CallSession {
  /** The receivers that were made without being described, so that a batch's calls share one. */
  private readonly receivers = new Map<RuntimeClass, JavaObject>();
  private readonly earlierCode: ReturnType<GuestVm["loadedCode"]> = [];

  private constructor(
    private readonly options: CreateOptions,
    public vm: GuestVm,
  ) {}

  static async open(options: CreateOptions): Promise<CallSession> {
    return new CallSession(options, await createGuestVm(options));
  }

  call(request: CallRequest): Promise<Outcome> {
    return this.attempt((bridge) => callRequested(bridge, request, this.receivers));
  }

  /** Whether every overload does, Contexts aside. */
  takesOneArgument(method: string): boolean {
    return this.vm.bridge.members.named(method).every(({ def }) => passedTypes(def.id, 1) && !passedTypes(def.id, 0));
  }

  /** After `System.exit`, later calls get a new VM. */
  async attempt(body: (bridge: Bridge) => JavaValue): Promise<Outcome> {
    if (this.vm.bridge.vm.scheduler.exitCode !== undefined) {
      this.earlierCode.push(...this.vm.loadedCode());
      this.vm.dispose();
      this.receivers.clear();
      this.vm = await createGuestVm(this.options);
    }
    const { bridge } = this.vm;
    try {
      const result = bridge.objects.scope(() => toPlain(bridge, body(bridge)));
      return result === undefined ? { outcome: "returned" } : { outcome: "returned", result };
    } catch (error) {
      return failureOf(error);
    }
  }

  loadedCode(): ReturnType<GuestVm["loadedCode"]> {
    return [...this.earlierCode, ...this.vm.loadedCode()];
  }
}

export function callRequested(
  bridge: Bridge,
  { method, args: given, this: described }: CallRequest,
  receivers = new Map<RuntimeClass, JavaObject>(),
): JavaValue {
  const { members } = bridge;
  const [className, member] = splitMember(method);
  const cls = members.classNamed(className);
  if (member.startsWith("<init>")) return bridge.constructIn(cls, member.slice("<init>".length), given);
  const target = members.choose(members.inClass(cls, member), given, gatherRest);
  const args = gatherRest(target.def.id, given);
  if (target.isStatic) return bridge.invoke(target, undefined, args);
  if (described === undefined && !receivers.has(cls)) receivers.set(cls, defaultReceiver(bridge, cls).keep());
  const receiver = described === undefined ? receivers.get(cls)! : describedReceiver(bridge, cls, described);
  // On a phone a component has its Context before any other of its methods runs.
  const needsContext = target.name !== "attachBaseContext" && receiver.isInstanceOf("android.content.ContextWrapper");
  if (needsContext && receiver.get("mBase") === null) receiver.set("mBase", bridge.context.call("getBaseContext"));
  return bridge.invoke(target, receiver, args);
}

function describedReceiver(bridge: Bridge, cls: RuntimeClass, described: Argument): JavaObject {
  if (Array.isArray(described)) return bridge.constructIn(cls, "", described);
  if (described === null) throw new InputError("usage", { problem: "'this' is null.", remedy: "Leave it out." });
  return bridge.guarded(() => bridge.hold(toJava(bridge, described, cls.descriptor, cls) as never));
}

/** A singleton if there is one, as Kotlin's objects and companions are; else a new instance. */
function defaultReceiver(bridge: Bridge, cls: RuntimeClass): JavaObject {
  if (CONTEXT_TYPES.has(cls.descriptor)) return bridge.context;
  const sourceName = bridge.names.type(cls.descriptor);
  const outer = sourceName.endsWith("$Companion") ? [bridge.members.classNamed(sourceName.replace(/\$\w+$/, ""))] : [];
  const holders = [cls, ...outer].flatMap(({ fields }) => fields);
  const singletons = holders.filter(({ isStatic, type }) => isStatic && type === cls.descriptor);
  const singleton = singletons.length === 1 && !cls.loader.isBoot && readField(bridge, cls, singletons[0]);
  if (singleton instanceof JavaObject) return singleton;
  const constructors = cls.methods.filter(({ name }) => name === "<init>");
  if (constructors.length === 0 || constructors.some(({ def }) => passedTypes(def.id, 0)))
    return bridge.instantiate(cls);
  const problem = `The method is not static, and each constructor of ${sourceName} takes arguments. Give them with --this '[ARG, ...]'.`;
  const ids = constructors.map(({ def }) => def.id);
  throw methodError("receiver-missing", problem, ids, bridge.names);
}
