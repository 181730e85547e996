import type { Call } from "../../linker/resolution.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { FlowEstimate } from "./flow-estimates.ts";
import type { World } from "./world.ts";

const startsSomething = ({ name, isStatic }: RuntimeMethod): boolean =>
  isStatic && (name === "main" || name === "<clinit>");

/**
 * Those of the app's methods that only straight-line code leads to, from `main` or a class's initialiser. Any other
 * may be called often: by a loop, by recursion or from outside.
 */
export function methodsRunOnce(world: World, flows: ReadonlyMap<RuntimeMethod, FlowEstimate>): Set<RuntimeMethod> {
  const calleesOutsideLoops = new Map<RuntimeMethod, RuntimeMethod[]>();
  const unexplainedCalls = new Map<RuntimeMethod, number>();
  for (const [method, { code, nests }] of flows) {
    const callees: RuntimeMethod[] = [];
    code.instructions.forEach(({ operation }, index) => {
      const position = { method, index };
      if (!operation.startsWith("invoke") || !world.canRun(position)) return;
      const { method: callee } = world.reachable.linkAt(position) as Call;
      unexplainedCalls.set(callee, (unexplainedCalls.get(callee) ?? 0) + 1);
      if (nests[code.blockAt(index).index].length === 0) callees.push(callee);
    });
    calleesOutsideLoops.set(method, callees);
  }
  const once = new Set([...flows.keys()].filter(startsSomething));
  for (const method of once) {
    for (const callee of calleesOutsideLoops.get(method)!) {
      const left = unexplainedCalls.get(callee)! - 1;
      unexplainedCalls.set(callee, left);
      if (left === 0 && flows.has(callee) && !world.reachable.indirect.has(callee)) once.add(callee);
    }
  }
  return once;
}
