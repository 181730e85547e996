// What one method's code mentions, live or not.
import type { RuntimeClass } from "../../runtime/classes/class.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { binaryNameOf } from "../../runtime/classes/names.ts";
import { codeOf } from "../method-bodies.ts";
import type { World } from "../reachability/world.ts";

export interface Constants {
  readonly strings: Set<string>;
  readonly classes: RuntimeClass[];
  /** By qualified name, as the instruction has it. */
  readonly calls: Set<string>;
}

/** The method must be the library's, or have been verified. */
export function constantsOf(world: World, method: RuntimeMethod): Constants {
  const found: Constants = { strings: new Set(), classes: [], calls: new Set() };
  const { def, loader } = method.owner;
  for (const { operation, spec, index } of method.def.codeOffset === 0 ? [] : codeOf(method).instructions) {
    if (spec.pool === "string") found.strings.add(def!.dex.string(index));
    else if (spec.pool === "method") {
      const { owner, name } = def!.dex.method(index);
      found.calls.add(`${binaryNameOf(owner)}.${name}`);
    } else if (operation === "const-class") {
      const cls = world.find(def!.dex.type(index), loader);
      if (cls) found.classes.push(cls);
    }
  }
  return found;
}
