import { codeOf } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Position } from "../../runtime/tiers.ts";

export const enum Recovery {
  /** An OutOfMemoryError would end the thread. */
  None,
  /** Some handler of all throwables can go on after it. */
  Possible,
  /** The program's own code catches OutOfMemoryError by name. */
  Intended,
}

const NAMES_THE_ERROR = /^Ljava\/lang\/(OutOfMemory|VirtualMachine)Error;$/;
const COVERS_THE_ERROR = /^Ljava\/lang\/(Error|Throwable);$/;

/** Whether the program could survive running out of memory with this stack. It loads no class. */
export function recoveryAt(positions: readonly Position[]): Recovery {
  let recovery = Recovery.None;
  for (const { method, index } of positions) {
    if (index < 0) continue;
    for (const { typeIndex, target } of codeOf(method).instructions[index].handlers) {
      const type = typeIndex < 0 ? "Ljava/lang/Throwable;" : method.owner.def!.dex.type(typeIndex);
      const isNamed = NAMES_THE_ERROR.test(type);
      if (!(isNamed || COVERS_THE_ERROR.test(type)) || !canReturn(method, target)) continue;
      if (isNamed && !method.owner.loader.isBoot) return Recovery.Intended;
      recovery = Recovery.Possible;
    }
  }
  return recovery;
}

/** False for the handler of a `finally` or a `synchronized`, every path from which throws again. */
function canReturn(method: RuntimeMethod, handler: number): boolean {
  const { instructions } = codeOf(method);
  const reached = new Set([handler]);
  for (const index of reached) {
    const { spec, target, cases } = instructions[index];
    if (spec.flow === "return") return true;
    if (spec.flow === "throw") continue;
    // A handler that leads back to before itself retries, perhaps in a loop that has no return.
    if (target >= 0 && target < handler) return true;
    if (target >= 0) reached.add(target);
    for (const other of cases?.targets ?? []) reached.add(other);
    if (spec.flow !== "goto" && index + 1 < instructions.length) reached.add(index + 1);
  }
  return false;
}
