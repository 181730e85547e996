import type { RuntimeClass } from "../../runtime/classes/class.ts";
import { cellOf } from "../../runtime/stack.ts";
import { ensureLinked } from "../ir/control-operators.ts";
import { addCall, tryResolving } from "./exceptions.ts";
import type { Scope } from "./scope.ts";

/** What the current instruction names. If that cannot be found now, the instruction is left to the interpreter. */
export function resolved<Result>(scope: Scope, resolve: () => Result): Result | undefined {
  const result = scope.compilation.profile.isResolved(scope.position) ? resolve() : tryResolving(scope, resolve);
  if (result === undefined) scope.deoptimize();
  return result;
}

/** Makes the code initialise a class before the current instruction, unless that is known to be done. */
export function initialize(scope: Scope, cls: RuntimeClass): void {
  const { method, position, compilation } = scope;
  if (cls.isInitialized || compilation.profile.isLinked(position) || (method.isStatic && method.owner === cls)) return;
  addCall(scope, ensureLinked(method, cellOf(position)), [], scope.state());
}
