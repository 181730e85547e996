// Throwing and catching. Where the profile has seen no exception, the interpreter is left to deal with the first.
import { UnsupportedError } from "../../formats/errors.ts";
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { Loader } from "../../runtime/classes/loader.ts";
import { Fault } from "../../runtime/faults.ts";
import { GuestError } from "../../runtime/guest-error.ts";
import { CATCH, IS_PENDING, raise, THROW } from "../ir/control-operators.ts";
import type { Facts, FrameState, Node } from "../ir/graph.ts";
import type { Operator } from "../ir/operator.ts";
import { holds, type Test } from "./assembler.ts";
import type { Scope } from "./scope.ts";
import { instanceTest } from "./type-tests.ts";

const THROW_PROBABILITY = 0.02;

const needsNoGuest = (loader: Loader | undefined): boolean =>
  !loader || (loader.isStandard && needsNoGuest(loader.parent));

/** Undefined if `resolve` fails, or might have to run a guest's class loader. */
export function tryResolving<Result>(scope: Scope, resolve: () => Result): Result | undefined {
  if (!needsNoGuest(scope.method.owner.loader)) return undefined;
  try {
    return resolve();
  } catch (error) {
    if (error instanceof GuestError || error instanceof UnsupportedError) return undefined;
    throw error;
  }
}

function catchType(scope: Scope, typeIndex: number): RuntimeClass | undefined {
  const { vm, premises, closedWorld } = scope.compilation;
  const { linker } = vm;
  const { def, loader } = scope.method.owner;
  const descriptor = def!.dex.type(typeIndex);
  const loaded = linker.findLoaded(descriptor, loader);
  if (closedWorld) return loaded && closedWorld.keeps(loaded) ? loaded : undefined;
  const cls = loaded ?? tryResolving(scope, () => linker.findClass(descriptor, loader));
  if (cls) premises.classes.add(cls);
  else premises.areComplete = false;
  return cls;
}

const hasHandlers = (scope: Scope | undefined): boolean =>
  scope !== undefined && (scope.instruction.handlers.length > 0 || hasHandlers(scope.caller));

/** Whether the compiled code has every handler that an exception from the current instruction could reach. */
function canCatch(innermost: Scope): boolean {
  for (let scope: Scope | undefined = innermost; scope; scope = scope.caller) {
    for (const { typeIndex, target } of scope.instruction.handlers) {
      if (!scope.step.next.has(target) || !isExpectedToThrow(scope)) return false;
      if (typeIndex < 0) return true;
      if (!catchType(scope, typeIndex) && !needsNoGuest(scope.method.owner.loader)) return false;
    }
  }
  return true;
}

function isExpectedToThrow({ compilation, position }: Scope): boolean {
  return !compilation.speculates || compilation.profile.hasThrown(position);
}

/** A release build cannot know which instruction will throw, so it goes by the handlers around it. */
function mayFault(innermost: Scope): boolean {
  const { closedWorld } = innermost.compilation;
  if (!closedWorld) return isExpectedToThrow(innermost);
  for (let scope: Scope | undefined = innermost; scope; scope = scope.caller) {
    if (closedWorld.expectsFaults(scope.position)) return true;
  }
  return false;
}

/** Sends the exception to the first handler that takes it, through the inlined methods and out of the code. */
function dispatch(innermost: Scope, exception: Node): void {
  const { asm } = innermost;
  for (let scope: Scope | undefined = innermost; scope; scope = scope.caller) {
    for (const { typeIndex, target } of scope.instruction.handlers) {
      if (typeIndex < 0) return scope.flowTo(target, exception);
      const cls = catchType(scope, typeIndex);
      if (!cls) continue;
      const [caught, missed] = asm.branch(holds(instanceTest(asm, exception, cls)), 0.5);
      asm.block = caught;
      if (caught)
        scope.flowTo(target, exception.facts?.isExact ? exception : asm.refine(exception, { cls, isNonNull: true }));
      asm.block = missed;
      if (!missed) return;
    }
  }
  asm.end(THROW, [exception]);
}

export function throwException(scope: Scope, exception: Node): void {
  const { asm, compilation } = scope;
  if (!canCatch(scope)) scope.deoptimize();
  else if (compilation.vm.debugger?.watchesThrows) throwInRuntime(scope, Fault.Thrown, [exception, asm.int(0)]);
  else dispatch(scope, asm.refine(exception, { ...exception.facts, isNonNull: true }));
}

function throwInRuntime(scope: Scope, fault: Fault, facts: readonly Node[]): void {
  addCall(scope, raise(fault), facts, scope.state());
  // Never reached, but a block must end.
  scope.deoptimize();
}

/** Adds a node that runs guest code. The back end sees to what is pending after it, unless IS_PENDING follows. */
export function addCall(
  scope: Scope,
  operator: Operator,
  inputs: readonly Node[],
  state: FrameState,
  facts?: Facts,
): Node {
  const { asm } = scope;
  const call = asm.add(operator, inputs, state, facts);
  const mayThrow = scope.compilation.closedWorld !== undefined || isExpectedToThrow(scope);
  if (!hasHandlers(scope) || !mayThrow || !canCatch(scope)) return call;
  const [thrown, returned] = asm.branch(holds(asm.add(IS_PENDING, [])), THROW_PROBABILITY);
  asm.block = thrown;
  dispatch(scope, asm.add(CATCH, [], state, { isNonNull: true }));
  asm.block = returned;
  return call;
}

/**
 * Goes on only if the test holds, and otherwise throws. Returns false if it never holds, and so the instruction has
 * ended. `facts` gives what the fault's message needs.
 */
export function check(scope: Scope, test: Test, fault: Fault, facts?: () => Node[], excusedByNull?: Node): boolean {
  const { asm } = scope;
  if (!mayFault(scope) || !canCatch(scope)) {
    scope.assume(test, excusedByNull);
    return asm.block !== undefined;
  }
  const passed = [];
  for (const each of excusedByNull ? [test, { node: excusedByNull, isNegated: true }] : [test]) {
    const [yes, no] = asm.block ? asm.branch(each, 1 - THROW_PROBABILITY) : [];
    if (yes) passed.push({ block: yes, values: [] });
    asm.block = no;
  }
  if (asm.block) {
    const [first = asm.int(0), second = asm.int(0)] = facts?.() ?? [];
    throwInRuntime(scope, fault, [first, second]);
  }
  asm.merge(passed);
  return asm.block !== undefined;
}
