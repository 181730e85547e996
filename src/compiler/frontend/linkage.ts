import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { cellOf } from "../../runtime/stack.ts";
import { ensureLinked } from "../ir/control-operators.ts";
import { isReady } from "../ir/object-operators.ts";
import { holds } from "./assembler.ts";
import { addCall, tryResolving } from "./exceptions.ts";
import type { Scope } from "./scope.ts";

/** What the current instruction names. If that cannot be found now, the instruction is left to the interpreter. */
export function resolved<Result>(scope: Scope, resolve: () => Result): Result | undefined {
  const result = scope.compilation.profile.isResolved(scope.position) ? resolve() : tryResolving(scope, resolve);
  if (result === undefined) scope.deoptimize();
  else relyOnNamedClass(scope);
  return result;
}

function relyOnNamedClass({ compilation: { vm, premises }, method: { owner }, instruction }: Scope): void {
  const { spec, operation, index } = instruction;
  // These link to the library or to a generated class, whatever they name.
  if (spec.pool === "call-site" || operation === "invoke-polymorphic") return;
  const { dex } = owner.def!;
  const descriptor =
    spec.pool === "type" ? dex.type(index) : dex[spec.pool === "field" ? "field" : "method"](index).owner;
  premises.classes.add(vm.linker.findLoaded(descriptor, owner.loader)!);
}

/** Whoever runs a static method has already waited for its class. */
export const needsInitializing = (user: RuntimeMethod, cls: RuntimeClass): boolean =>
  !cls.isInitialized && !(user.isStatic && user.owner === cls);

/** Makes the code initialise a class before the current instruction, unless that is known to be done. */
export function initialize(scope: Scope, cls: RuntimeClass): void {
  const { method, position, compilation } = scope;
  if (cls.isInitialized) compilation.premises.initialized.add(cls);
  else if (!needsInitializing(method, cls)) return;
  else if (compilation.closedWorld) scope.assume(holds(scope.asm.add(isReady(cls), [])));
  else if (compilation.profile.isLinked(position)) compilation.premises.areComplete = false;
  else addCall(scope, ensureLinked(method, cellOf(position)), [], scope.state());
}
