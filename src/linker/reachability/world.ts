// Rapid type analysis: a virtual call reaches only the methods of classes that something instantiates.
import { Access } from "../../formats/dex/access-flags.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { initializedBefore } from "../../runtime/classes/initializer.ts";
import type { Loader } from "../../runtime/classes/loader.ts";
import type { RuntimeField, RuntimeMethod } from "../../runtime/classes/members.ts";
import { descriptorOfBinaryName } from "../../runtime/classes/names.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";
import { Agenda, append, Facts } from "./facts.ts";
import { MethodScan } from "./method-scan.ts";
import type { Link, LiveHandler, Reachable } from "./reachable.ts";

/** What reachable code of one origin mentions. Reflection is predicted from these. */
export interface Mentions {
  readonly strings: Facts<string>;
  readonly classLiterals: Facts<RuntimeClass>;
  readonly casts: Facts<RuntimeClass>;
  /** By qualified name. */
  readonly calls: Facts<string>;
  readonly staticReads: Facts<RuntimeField>;
}

export class World implements Reachable {
  readonly agenda = new Agenda();
  readonly reached = this.facts<RuntimeMethod>();
  /** The qualified names of `reached`. */
  readonly reachedNames = this.facts<string>();
  readonly kept = this.facts<RuntimeClass>();
  readonly instantiated = this.facts<RuntimeClass>();
  /** The types that some object has: the instantiated classes, and all their supertypes. */
  readonly inhabited = this.facts<RuntimeClass>();
  readonly literals = this.facts<string>();
  readonly readStatics = this.facts<RuntimeField>();
  readonly writtenStatics = this.facts<RuntimeField>();
  /** Methods that the user keeps: no branch of theirs is taken for dead, and no cut applies to them. */
  readonly wholeMethods = this.facts<RuntimeMethod>();
  readonly app = this.mentions();
  readonly library = this.mentions();
  readonly indirect = new Set<RuntimeMethod>();
  /** Every method that live code names, reached or not. */
  readonly named = new Set<RuntimeMethod>();
  readonly scans = new Map<RuntimeMethod, MethodScan>();
  /** By descriptor: why a class that was looked for could not be linked. */
  readonly unlinkable = new Map<string, Failure>();
  /** For each reached method, the one that first led to it. */
  readonly causes = new Map<RuntimeMethod, RuntimeMethod | undefined>();
  /** The names of methods, and of classes, that stay uncalled and uninstantiated until they are in `lifted`. */
  readonly cuts = new Set<string>();
  readonly cutCallers = new Set<string>();
  readonly lifted = this.facts<string>();

  private readonly initialized = new Set<RuntimeClass>();
  private readonly targets = new Map<RuntimeMethod, Set<RuntimeMethod>>();
  private readonly instancesByType = new Map<RuntimeClass, RuntimeClass[]>();
  private readonly callsByType = new Map<RuntimeClass, RuntimeMethod[]>();
  private readonly dispatched = new Map<RuntimeMethod, Set<RuntimeClass>>();

  constructor(readonly vm: Vm) {}

  get methods(): ReadonlySet<RuntimeMethod> {
    return this.reached.all;
  }

  get classes(): ReadonlySet<RuntimeClass> {
    return this.kept.all;
  }

  facts<Item>(): Facts<Item> {
    return new Facts(this.agenda);
  }

  linkAt({ method, index }: Position): Link | undefined {
    return this.scans.get(method)?.links[index];
  }

  isLive({ method, index }: Position): boolean {
    return this.scans.get(method)?.isLive(index) ?? false;
  }

  handlersAt({ method, index }: Position): readonly LiveHandler[] {
    return this.scans.get(method)?.handlersAt(index) ?? [];
  }

  verifyErrorOf(method: RuntimeMethod): GuestError | undefined {
    return this.scans.get(method)?.verifyError;
  }

  isInstantiated(cls: RuntimeClass): boolean {
    return cls.isArray || this.instantiated.has(cls);
  }

  isCut(name: string): boolean {
    return this.cuts.has(name) && !this.lifted.has(name);
  }

  targetsOf(method: RuntimeMethod): readonly RuntimeMethod[] {
    return [...(this.targets.get(method) ?? [])];
  }

  /** Undefined if there is no such class, or it cannot be linked. It is not kept for being found. */
  find(descriptor: string, loader: Loader = this.vm.linker.appLoader): RuntimeClass | undefined {
    const found = orFailure(() => this.vm.linker.findClass(descriptor, loader));
    if (!isFailure(found)) return found;
    this.unlinkable.set(descriptor, found);
    return undefined;
  }

  libraryClass(name: string): RuntimeClass {
    return this.vm.linker.bootClass(descriptorOfBinaryName(name));
  }

  /** Keeps the class's record and Class object, and none of its code. */
  keep(cls: RuntimeClass): void {
    if (!this.kept.add(cls)) return;
    for (const other of [cls.superclass, cls.component, cls.host, ...cls.interfaces]) if (other) this.keep(other);
  }

  keepType(descriptor: string, loader: Loader): RuntimeClass | undefined {
    const cls = this.find(descriptor, loader);
    if (cls) this.keep(cls);
    return cls;
  }

  initialize(cls: RuntimeClass): void {
    this.keep(cls);
    if (cls.isInitialized || this.initialized.has(cls)) return;
    this.initialized.add(cls);
    for (const parent of initializedBefore(cls)) this.initialize(parent);
    const code = cls.declaredMethod("<clinit>", "()V");
    if (code) this.enter(code);
  }

  instantiate(cls: RuntimeClass): void {
    if (!this.instantiated.add(cls)) return;
    this.initialize(cls);
    for (const type of supertypesOf(cls)) {
      this.inhabited.add(type);
      append(this.instancesByType, type, cls);
      for (const method of this.callsByType.get(type) ?? []) this.select(cls, method);
    }
  }

  reach(method: RuntimeMethod): void {
    this.name(method);
    if (method.isAbstract || this.reached.has(method)) return;
    const { qualifiedName } = method;
    if (this.isCut(qualifiedName)) {
      return this.lifted.when(qualifiedName, () => this.reach(method));
    }
    // First, so that the rules about reached methods find its instructions.
    this.scans.set(method, new MethodScan(this, method));
    this.reached.add(method);
    this.reachedNames.add(qualifiedName);
    this.causes.set(method, this.agenda.cause);
  }

  /** Reaches a method that is called by its record. */
  enter(method: RuntimeMethod): void {
    this.indirect.add(method);
    this.reach(method);
  }

  /** A virtual call, on a receiver that is known to be a `type`. */
  dispatch(method: RuntimeMethod, type: RuntimeClass = method.owner): void {
    const types = this.dispatched.get(method) ?? new Set();
    if (types.has(type) || types.has(method.owner)) return;
    this.dispatched.set(method, types.add(type));
    this.name(method);
    append(this.callsByType, type, method);
    for (const cls of this.instancesByType.get(type) ?? []) this.select(cls, method);
  }

  /** Whatever a call from outside the code needs: from the runtime, the host or reflection. */
  invoke(method: RuntimeMethod): void {
    const { owner } = method;
    if (method.isStatic) this.initialize(owner);
    if (method.name === "<init>" && isConcrete(owner)) this.instantiate(owner);
    if (method.isVirtual) this.dispatch(method);
    if (method.isStatic) this.enter(method);
    else this.whenInhabited(owner, () => this.enter(method));
  }

  /** Arrays are made without a trace, so their types always count. */
  whenInhabited(type: RuntimeClass, rule: () => void): void {
    if (type.isArray || this.inhabited.has(type)) rule();
    else this.inhabited.when(type, rule);
  }

  name(method: RuntimeMethod): void {
    this.named.add(method);
    this.keep(method.owner);
  }

  private select(cls: RuntimeClass, method: RuntimeMethod): void {
    const target = orFailure(() => this.vm.linker.selectMethod(cls, method));
    if (isFailure(target)) return;
    this.targets.set(method, (this.targets.get(method) ?? new Set()).add(target));
    this.enter(target);
  }

  private mentions(): Mentions {
    return {
      strings: this.facts(),
      classLiterals: this.facts(),
      casts: this.facts(),
      calls: this.facts(),
      staticReads: this.facts(),
    };
  }
}

export const isConcrete = (cls: RuntimeClass): boolean => !(cls.accessFlags & (Access.Abstract | Access.Interface));

/** The class itself first. */
export function supertypesOf(cls: RuntimeClass): RuntimeClass[] {
  const types: RuntimeClass[] = [];
  for (let each: RuntimeClass | undefined = cls; each; each = each.superclass) types.push(each);
  return [...types, ...cls.allInterfaces];
}

export type Failure = GuestError | UnsupportedError;

export const isFailure = (value: unknown): value is Failure =>
  value instanceof GuestError || value instanceof UnsupportedError;

/** What cannot be linked is no error of the build: the program may never get there. */
export function orFailure<Result>(link: () => Result): Result | Failure {
  try {
    return link();
  } catch (error) {
    if (isFailure(error)) return error;
    throw error;
  }
}
