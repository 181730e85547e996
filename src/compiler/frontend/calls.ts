// Calls: finding their targets, by what is known and then by the profile, and inlining them.
import type { Instruction } from "../../formats/dex/instructions.ts";
import { linkDynamicSite } from "../../linker/dynamic/index.ts";
import { calledMethod } from "../../linker/flow/string-init.ts";
import { type Call, resolveCall } from "../../linker/resolution.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Linker } from "../../runtime/classes/linker.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { Fault } from "../../runtime/faults.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { bytesOfKind } from "../../runtime/natives.ts";
import { callDirectly, callSelected, kindsOf } from "../ir/control-operators.ts";
import { type Facts, type Node, UNKNOWN } from "../ir/graph.ts";
import { selectedMethod } from "../ir/object-operators.ts";
import { EQUAL } from "../ir/value-operators.ts";
import { type Arrival, holds } from "./assembler.ts";
import { addCall, check } from "./exceptions.ts";
import { planInlining } from "./inlining.ts";
import { isIntrinsic, translateIntrinsic } from "./intrinsics.ts";
import { initialize, resolved } from "./linkage.ts";
import { checkNonNull } from "./objects.ts";
import { Scope } from "./scope.ts";
import { factsOfDeclared, factsOfType } from "./type-tests.ts";

/** Where some receivers had no row in the profile, a target must have this share of the calls to be worth a test. */
const MIN_SHARE = 0.1;
/** A target that more classes share is told by the method that the receiver selects. No recorded profile has so many. */
const MAX_CLASS_TESTS = 4;

export function translateInvoke(scope: Scope, instruction: Instruction): void {
  const call = resolved(scope, () => resolve(scope, instruction));
  if (!call) return;
  const { kind, method } = call;
  const args: Node[] = [];
  let word = 0;
  for (const argumentKind of method.argumentKinds) {
    args.push(scope.get(instruction.args[word]));
    word += bytesOfKind(argumentKind) / 4;
  }
  if (kind === "static") initialize(scope, method.owner);
  const target = kind === "static" || kind === "direct" ? method : provenTarget(scope, method, args[0]);
  if (!target) scope.result = callByProfile(scope, method, args);
  else if (kind === "static") scope.result = callKnown(scope, target, args);
  else if (checkNonNull(scope, args[0]))
    scope.result = callOn(scope, target, args, { ...args[0].facts, isNonNull: true });
}

function resolve({ compilation: { vm }, method }: Scope, instruction: Instruction): Call {
  const { operation, index } = instruction;
  if (operation === "invoke-polymorphic" || operation === "invoke-custom") {
    return { kind: "static", method: linkDynamicSite(vm, method, instruction) };
  }
  return resolveCall(vm.linker, method.owner, calledMethod(method.owner.def!.dex.method(index)), operation);
}

/** Undefined if the call would fail. */
export function selectOn(linker: Linker, cls: RuntimeClass, method: RuntimeMethod): RuntimeMethod | undefined {
  try {
    return cls.isSubtypeOf(method.owner) ? linker.selectMethod(cls, method) : undefined;
  } catch (error) {
    if (error instanceof GuestError) return undefined;
    throw error;
  }
}

/** The only target that the receiver's type and the classes loaded so far allow. */
function provenTarget(scope: Scope, method: RuntimeMethod, receiver: Node): RuntimeMethod | undefined {
  const { cls, isExact } = receiver.facts ?? UNKNOWN;
  const target = (cls && selectOn(scope.compilation.vm.linker, cls, method)) ?? (isExact ? undefined : method);
  if (isExact || !target) return target;
  if (scope.compilation.closedWorld) return scope.compilation.closedWorld.soleTarget(method, cls);
  if (!scope.compilation.speculates || target.owner.isInterface || target.isAbstract || target.isOverridden)
    return undefined;
  scope.compilation.assumedFinal.add(target);
  return target;
}

interface Candidate {
  readonly target: RuntimeMethod;
  readonly classes: RuntimeClass[];
  share: number;
}

/** The targets to test for, and whether the profile has seen no other. */
function candidatesOf(scope: Scope, method: RuntimeMethod, receiver: Node): [Candidate[], isComplete: boolean] {
  const { compilation, asm, position } = scope;
  if (!compilation.speculates) return [[], false];
  const bound = receiver.facts?.cls;
  const { rows, others } = compilation.profile.receivers(position, method, bound);
  const possible = rows.filter(({ cls }) => !bound || cls.isSubtypeOf(bound));
  const total = possible.reduce((sum, { count }) => sum + count, others);
  const all: Candidate[] = [];
  for (const { cls, count } of possible) {
    const target = selectOn(compilation.vm.linker, cls, method);
    if (!target) return [[], false];
    const known = all.find((each) => each.target === target) ?? all[all.push({ target, classes: [], share: 0 }) - 1];
    known.classes.push(cls);
    known.share += count / total;
  }
  const isComplete = others === 0 && compilation.prunes && !compilation.profile.hasThrown(position);
  const isWorthwhile = ({ target, share }: Candidate): boolean =>
    (others === 0 || share >= MIN_SHARE) && planInlining(scope, target, asm.block!.frequency * share) !== undefined;
  const chosen = all.length === 1 && isComplete ? all : all.filter(isWorthwhile);
  return [chosen, isComplete && chosen.length > 0 && chosen.length === all.length];
}

function callByProfile(scope: Scope, method: RuntimeMethod, args: Node[]): Node | undefined {
  const { asm } = scope;
  const [receiver] = args;
  const [candidates, isComplete] = candidatesOf(scope, method, receiver);
  const record = asm.classOf(receiver);
  const arrivals: Arrival[] = [];
  const arrive = (result: Node | undefined): void => {
    if (asm.block) arrivals.push({ block: asm.block, values: [result] });
  };
  let remaining = 1;
  for (const [i, { target, classes, share }] of candidates.entries()) {
    const isShared = classes.length > MAX_CLASS_TESTS;
    // A null receiver has no class, so it fails every test of one, but it cannot select a method.
    if (isShared && !checkNonNull(scope, receiver)) break;
    const tests = isShared
      ? [asm.compute(EQUAL, asm.add(selectedMethod(method), [record]), recordOf(scope, target))]
      : classes.map((cls) => asm.compute(EQUAL, record, asm.recordOf(cls)));
    const test = holds(tests.reduce((any, each) => asm.arithmetic("or-int", any, each)));
    const isLast = isComplete && i === candidates.length - 1;
    if (isLast) scope.assume(test);
    const [matched, missed] = isLast ? [asm.block, undefined] : asm.branch(test, Math.min(0.999, share / remaining));
    remaining -= share;
    asm.block = matched;
    const facts = classes.length === 1 ? { cls: classes[0], isExact: true } : factsOfType(target.owner);
    if (isLast && i === 0 && matched) scope.refine(receiver, { ...facts, isNonNull: true });
    if (matched) arrive(callOn(scope, target, args, { ...facts, isNonNull: true }));
    asm.block = missed;
    if (!missed) break;
  }
  if (asm.block && checkNonNull(scope, receiver)) {
    const selected = asm.add(selectedMethod(method), [record]);
    if (method.owner.isInterface)
      check(scope, holds(selected), Fault.Dispatch, () => [record, recordOf(scope, method)]);
    arrive(
      addCall(
        scope,
        callSelected(kindsOf(method)),
        [...args, selected],
        scope.stateDuringCall(),
        resultFacts(scope, method),
      ),
    );
  }
  return asm.merge(arrivals)[0];
}

const recordOf = ({ asm }: Scope, method: RuntimeMethod): Node =>
  asm.graph.address(method.record, { kind: "method", method });

const resultFacts = ({ compilation }: Scope, { proto, owner }: RuntimeMethod): Facts | undefined =>
  factsOfDeclared(compilation.vm.linker, proto.returnType, owner);

function callOn(scope: Scope, target: RuntimeMethod, [receiver, ...rest]: Node[], facts: Facts): Node | undefined {
  return callKnown(scope, target, [scope.asm.refine(receiver, facts), ...rest]);
}

function callKnown(scope: Scope, target: RuntimeMethod, args: Node[]): Node | undefined {
  const { asm } = scope;
  if (isIntrinsic(target)) return translateIntrinsic(scope, target, args);
  const plan = planInlining(scope, target, asm.block!.frequency);
  if (!plan) return addCall(scope, callDirectly(target), args, scope.stateDuringCall(), resultFacts(scope, target));
  const { frequency } = asm.block!;
  scope.compilation.inlined.add(target);
  const inlined = new Scope(scope.translation, target, plan, scope);
  inlined.run(registersOnEntry(inlined, args));
  const [result] = asm.merge(inlined.returns);
  if (asm.block) asm.block.frequency = frequency;
  return result;
}

/** Puts the arguments in their registers, adding what the method's own signature says about them. */
export function registersOnEntry(
  { method, code, asm, compilation }: Scope,
  args: readonly Node[],
): (Node | undefined)[] {
  const types = method.isStatic ? method.proto.parameters : [method.owner.descriptor, ...method.proto.parameters];
  const values = new Array<Node | undefined>(code.registers).fill(undefined);
  let register = code.registers - code.ins;
  args.forEach((arg, i) => {
    const declared = factsOfDeclared(compilation.vm.linker, types[i], method.owner);
    const isNews = arg.facts && declared?.cls && !arg.facts.isExact && !arg.facts.cls?.isSubtypeOf(declared.cls);
    values[register] = isNews ? asm.refine(arg, { ...arg.facts, ...declared }) : arg;
    register += bytesOfKind(types[i]) / 4;
  });
  return values;
}
