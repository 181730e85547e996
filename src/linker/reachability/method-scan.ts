// Follows one method's control flow. Code counts only once the facts allow control to get there.
import type { Instruction } from "../../formats/dex/instructions.ts";
import { RuntimeClass } from "../../runtime/classes/class.ts";
import { RuntimeField, type RuntimeMethod } from "../../runtime/classes/members.ts";
import { binaryNameOf } from "../../runtime/classes/names.ts";
import { intrinsicKeyOf } from "../../runtime/emit/intrinsics.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { linkDynamicConstant, linkDynamicSite } from "../dynamic/index.ts";
import { fallsThrough } from "../flow/blocks.ts";
import { calledMethod } from "../flow/string-init.ts";
import { codeOf, verifiedCodeOf } from "../method-bodies.ts";
import { type Call, resolveCall, resolveField, resolveInstantiable, resolveType } from "../resolution.ts";
import { type Condition, conditionOfBranch, ifFact } from "./branches.ts";
import type { Link, LiveHandler } from "./reachable.ts";
import { keepThrown } from "./vm-roots.ts";
import { isFailure, type Mentions, orFailure, type World } from "./world.ts";

export class MethodScan {
  readonly links: (Link | undefined)[] = [];
  verifyError: GuestError | undefined;
  instructions: readonly Instruction[] = [];
  private live = new Uint8Array(0);
  private readonly mentions: Mentions;

  constructor(
    readonly world: World,
    readonly method: RuntimeMethod,
  ) {
    this.mentions = method.owner.loader.isBoot ? world.library : world.app;
    if (!method.isNative && intrinsicKeyOf(method) === undefined) world.agenda.later(() => this.begin());
  }

  isLive(index: number): boolean {
    return this.live[index] === 1;
  }

  handlersAt(index: number): LiveHandler[] {
    return this.instructions[index].handlers.flatMap(({ typeIndex, target }) => {
      const cls = typeIndex < 0 ? undefined : this.typeAt(typeIndex);
      return typeIndex < 0 || (cls && this.world.inhabited.has(cls)) ? { cls, target } : [];
    });
  }

  private begin(): void {
    const { world, method } = this;
    const code = orFailure(() => verifiedCodeOf(world.vm.linker, method));
    if (code instanceof GuestError) {
      this.verifyError = code;
      return keepThrown(world, code.className);
    }
    this.instructions = codeOf(method).instructions;
    this.live = new Uint8Array(this.instructions.length);
    this.follow(0);
  }

  private follow(first: number): void {
    const pending = [first];
    this.world.agenda.cause = this.method;
    let isFollowing = true;
    const goTo = (index: number, condition?: Condition): void => {
      if (this.isLive(index)) return;
      if (!condition) return void pending.push(index);
      const proceed = (): void => (isFollowing ? void pending.push(index) : this.follow(index));
      if (!condition(proceed)) this.world.wholeMethods.when(this.method, proceed);
    };
    for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
      if (this.isLive(index)) continue;
      const instruction = this.instructions[index];
      const cut = this.cutAt(instruction);
      if (cut !== undefined) {
        goTo(index, ifFact(this.world.lifted, cut));
        continue;
      }
      this.live[index] = 1;
      const { target, cases, handlers, spec } = instruction;
      const afterwards = spec.pool && this.visit(instruction, index);
      for (const handler of handlers) goTo(handler.target, this.conditionOfHandler(handler.typeIndex));
      const [ifTaken, ifNot] = spec.flow === "branch" ? conditionOfBranch(this, index) : [undefined, afterwards];
      if (target >= 0) goTo(target, ifTaken);
      for (const each of cases?.targets ?? []) goTo(each);
      if (fallsThrough(instruction)) goTo(index + 1, ifNot);
    }
    isFollowing = false;
  }

  /** The name of a cut that keeps the instruction out for now. */
  private cutAt({ operation, spec, index }: Instruction): string | undefined {
    const { world, method } = this;
    const isNew = operation === "new-instance";
    const isCuttable = isNew || (spec.pool === "method" && world.cutCallers.has(method.qualifiedName));
    if (!isCuttable || !method.owner.loader.isBoot || world.wholeMethods.has(method)) return undefined;
    const { dex } = method.owner.def!;
    const name = isNew ? binaryNameOf(dex.type(index)) : dex.method(index).name;
    return [name, `${method.qualifiedName} > ${name}`].find((each) => world.isCut(each));
  }

  private conditionOfHandler(typeIndex: number): Condition | undefined {
    if (typeIndex < 0) return undefined;
    const cls = this.typeAt(typeIndex);
    return cls ? this.ifInhabited(cls) : never;
  }

  ifInhabited(type: RuntimeClass): Condition {
    return (proceed) => {
      this.world.whenInhabited(type, proceed);
      return type.isArray || this.world.inhabited.has(type);
    };
  }

  /** Notes what the instruction needs, and returns what must hold for it to complete. */
  private visit(instruction: Instruction, index: number): Condition | undefined {
    const { world, mentions } = this;
    const { operation, spec } = instruction;
    if (spec.pool === "string") {
      const text = this.method.owner.def!.dex.string(instruction.index);
      world.literals.add(text);
      return void mentions.strings.add(text);
    }
    const link = orFailure(() => this.resolve(instruction));
    this.links[index] = link;
    if (isFailure(link)) {
      if (link instanceof GuestError) keepThrown(world, link.className);
      // Null passes these without naming the class.
      return operation === "check-cast" || operation === "instance-of" ? undefined : never;
    }
    if (link instanceof RuntimeField) return this.visitField(link, spec.writes !== undefined);
    if (!(link instanceof RuntimeClass)) return this.visitCall(link, instruction);
    world.keep(link);
    if (operation === "new-instance") world.instantiate(link);
    else if (operation === "const-class") mentions.classLiterals.add(link);
    else if (operation === "check-cast") mentions.casts.add(link);
    return undefined;
  }

  private visitField(field: RuntimeField, isRead: boolean): Condition | undefined {
    const { world } = this;
    world.keep(field.owner);
    if (!field.isStatic) return this.ifInhabited(field.owner);
    world.initialize(field.owner);
    (isRead ? world.readStatics : world.writtenStatics).add(field);
    if (isRead) this.mentions.staticReads.add(field);
    else if (field.isSurprisedBy(this.method)) field.isRewritten = true;
    return undefined;
  }

  private visitCall({ kind, method }: Call, { index }: Instruction): Condition | undefined {
    const { world } = this;
    this.mentions.calls.add(method.qualifiedName);
    if (kind === "static") {
      world.initialize(method.owner);
      return void world.reach(method);
    }
    world.name(method);
    const named = this.world.find(this.method.owner.def!.dex.method(index).owner, this.method.owner.loader)!;
    // The verifier proves nothing about interfaces, so such a receiver has only the method's own type for certain.
    const receiver = named.isArray || named.isInterface ? method.owner : named;
    if (kind === "direct") world.whenInhabited(receiver, () => world.reach(method));
    else world.dispatch(method, receiver);
    return this.ifInhabited(receiver);
  }

  private resolve(instruction: Instruction): Exclude<Link, Error | GuestError> {
    const { method, world } = this;
    const { vm } = world;
    const { owner } = method;
    const { dex } = owner.def!;
    const { operation, index, spec } = instruction;
    switch (operation) {
      case "const-method-handle":
      case "const-method-type":
        return { kind: "static", method: linkDynamicConstant(vm, method, instruction) };
      case "invoke-polymorphic":
      case "invoke-custom":
        return { kind: "static", method: linkDynamicSite(vm, method, instruction) };
      case "new-instance":
        return resolveInstantiable(vm.linker, owner, dex.type(index));
    }
    if (spec.pool === "type") return resolveType(vm.linker, owner, dex.type(index));
    if (spec.pool === "method") return resolveCall(vm.linker, owner, calledMethod(dex.method(index)), operation);
    return resolveField(vm.linker, owner, dex.field(index), operation);
  }

  private typeAt(typeIndex: number): RuntimeClass | undefined {
    const { def, loader } = this.method.owner;
    return this.world.find(def!.dex.type(typeIndex), loader);
  }
}

const never: Condition = () => false;
