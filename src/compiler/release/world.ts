// The closed world of a release build, and what follows from its being closed.

import type { Instruction } from "../../formats/dex/instructions.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import type { Address } from "../../heap/views.ts";
import { codeOf, instructionAt } from "../../linker/method-bodies.ts";
import type { Reachable } from "../../linker/reachability/reachable.ts";
import type { Call } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { intrinsicOf } from "../../runtime/emit/intrinsics.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { ClassRecord, ClassState } from "../../runtime/layout.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Vm } from "../../runtime/vm.ts";
import { type ClosedWorld, TooComplex } from "../compilation.ts";
import { selectOn } from "../frontend/calls.ts";
import { CellProfile } from "../profile.ts";
import { type Evidence, FlowEstimate } from "./flow-estimates.ts";

const MAX_INSTRUCTIONS = 12_000;
const LEAST_WEIGHT = 0.3;
/** A loop spreads the cost of a call over its iterations, so gains less from being inlined. */
const LOOP_WEIGHT = 2;
const MAX_LEAF_INSTRUCTIONS = 40;
const NO_LEAF = Number.POSITIVE_INFINITY;
/** A path that fewer of a method's calls take does not count against its being a leaf. */
const USUAL_FREQUENCY = 0.02;
/** What the VM throws when a check fails, and the types above them that still single them out. */
const FAULTS = /^java\.lang\.(Runtime|NullPointer|(Array)?IndexOutOfBounds|Arithmetic|ClassCast|ArrayStore)Exception$/;

export class World implements ClosedWorld, Evidence {
  /** The reachable methods whose dex code runs. */
  readonly bodies: ReadonlySet<RuntimeMethod>;
  readonly bootProfile: Evidence["bootProfile"];
  private readonly flows = new Map<RuntimeMethod, FlowEstimate | undefined>();
  private readonly arrayData = new Map<Instruction, Address>();
  private readonly instances = new Map<RuntimeClass, RuntimeClass[]>();
  private readonly leafSizes = new Map<RuntimeMethod, number>();
  private readonly soleTargets = new Map<string, RuntimeMethod | undefined>();

  constructor(
    readonly vm: Vm,
    readonly reachable: Reachable,
  ) {
    this.bootProfile = new CellProfile(vm, 0);
    this.bodies = new Set(
      [...reachable.methods].filter(
        (method) => method.def.codeOffset !== 0 && !intrinsicOf(method) && !reachable.verifyErrorOf(method),
      ),
    );
    for (const cls of reachable.classes) this.initializeAhead(cls);
    for (const cls of reachable.classes) {
      if (cls.isArray || !reachable.isInstantiated(cls)) continue;
      for (const type of this.supertypesOf(cls)) this.instances.get(type)?.push(cls) ?? this.instances.set(type, [cls]);
    }
  }

  hasBody(method: RuntimeMethod): boolean {
    return this.bodies.has(method);
  }

  keeps(cls: RuntimeClass): boolean {
    return this.reachable.classes.has(cls);
  }

  expectsFaults(position: Position): boolean {
    return (
      !position.method.owner.loader.isBoot &&
      this.reachable.handlersAt(position).some(({ cls }) => cls && FAULTS.test(cls.name))
    );
  }

  /** Undefined for a method that cannot be optimised. */
  flowOf(method: RuntimeMethod): FlowEstimate | undefined {
    if (!this.flows.has(method)) {
      this.flows.set(method, undefined);
      try {
        if (this.hasBody(method) && codeOf(method).instructions.length <= MAX_INSTRUCTIONS)
          this.flows.set(method, new FlowEstimate(this, method));
      } catch (error) {
        if (!(error instanceof TooComplex)) throw error;
      }
    }
    return this.flows.get(method);
  }

  weightOf({ method, index }: Position): number {
    const frequency = this.flowOf(method)!.frequencyAt(index);
    return frequency > 1 ? LOOP_WEIGHT : Math.max(LEAST_WEIGHT, Math.min(1, 2 * frequency));
  }

  isLeaf(method: RuntimeMethod | undefined): boolean {
    return this.leafSizeOf(method) <= MAX_LEAF_INSTRUCTIONS;
  }

  /** Itself included. */
  supertypesOf(cls: RuntimeClass): RuntimeClass[] {
    const types = [...cls.allInterfaces];
    for (let each: RuntimeClass | undefined = cls; each; each = each.superclass) types.push(each);
    return types;
  }

  /** The classes, other than arrays, that an instance of `type` may have. */
  instancesOf(type: RuntimeClass): readonly RuntimeClass[] {
    return this.instances.get(type) ?? [];
  }

  receiversOf(method: RuntimeMethod, bound: RuntimeClass | undefined): readonly RuntimeClass[] {
    return this.instancesOf(method.owner).filter((cls) => !bound || cls.isSubtypeOf(bound));
  }

  select(cls: RuntimeClass, method: RuntimeMethod): RuntimeMethod | undefined {
    return selectOn(this.vm.linker, cls, method);
  }

  soleTarget(method: RuntimeMethod, bound: RuntimeClass | undefined): RuntimeMethod | undefined {
    const key = `${method.record} ${bound?.record}`;
    if (!this.soleTargets.has(key)) this.soleTargets.set(key, this.findSoleTarget(method, bound));
    return this.soleTargets.get(key);
  }

  /** Whether the instruction is live, and what it names has been found. */
  canRun(position: Position): boolean {
    if (!this.reachable.isLive(position)) return false;
    const link = this.reachable.linkAt(position);
    return !(link instanceof GuestError || link instanceof UnsupportedError);
  }

  arrayDataAt(position: Position): Address {
    const instruction = instructionAt(position);
    let address = this.arrayData.get(instruction);
    if (address === undefined) {
      const { bytes } = instruction.arrayData!;
      address = this.vm.metadata.allocate(bytes.length);
      this.vm.views.u8.set(bytes, address);
      this.arrayData.set(instruction, address);
    }
    return address;
  }

  /** The instructions on its usual paths, with those of its callees. Infinite if it loops, throws or dispatches there. */
  private leafSizeOf(method: RuntimeMethod | undefined): number {
    if (!method) return NO_LEAF;
    if (intrinsicOf(method)) return 1;
    const known = this.leafSizes.get(method);
    if (known !== undefined) return known;
    // For recursion, and for what returns early.
    this.leafSizes.set(method, NO_LEAF);
    const flow = this.flowOf(method);
    if (!flow || flow.loops.length > 0) return NO_LEAF;
    let size = 0;
    for (const [index, { operation }] of flow.code.instructions.entries()) {
      if (flow.frequencyAt(index) < USUAL_FREQUENCY) continue;
      if (operation === "throw" || !this.canRun({ method, index })) return NO_LEAF;
      size += operation.startsWith("invoke") ? this.leafSizeOf(this.calleeAt({ method, index })) : 1;
      if (size > MAX_LEAF_INSTRUCTIONS) return NO_LEAF;
    }
    this.leafSizes.set(method, size);
    return size;
  }

  private calleeAt(position: Position): RuntimeMethod | undefined {
    const { kind, method } = this.reachable.linkAt(position) as Call;
    return kind === "virtual" || kind === "interface" ? this.soleTarget(method, undefined) : method;
  }

  private findSoleTarget(method: RuntimeMethod, bound: RuntimeClass | undefined): RuntimeMethod | undefined {
    // The verifier does not prove that a receiver implements an interface.
    if (method.owner.isInterface && !bound?.isSubtypeOf(method.owner)) return undefined;
    const targets = new Set(this.receiversOf(method, bound).map((cls) => this.select(cls, method)));
    const mayBeArray = !method.owner.superclass && (!bound?.superclass || bound.isArray);
    if (mayBeArray) targets.add(method);
    return targets.size === 1 ? [...targets][0] : undefined;
  }

  /** No program can tell when a class is initialised if that runs no code. Returns whether the class is. */
  private initializeAhead(cls: RuntimeClass): boolean {
    const parents = cls.isInterface || !cls.superclass ? [] : [cls.superclass, ...cls.allInterfaces];
    const isSilent = (): boolean =>
      !cls.declaredMethod("<clinit>", "()V") && parents.every((parent) => this.initializeAhead(parent));
    if (cls.state === ClassState.Loaded && isSilent()) cls.setWord(ClassRecord.State, ClassState.Initialized);
    cls.setWord(ClassRecord.IsReady, Number(cls.isInitialized));
    return cls.isInitialized;
  }
}
