import type { Graph, Node } from "../ir/graph.ts";

/** Replaces each phi that can have only one value. */
export function simplifyPhis(graph: Graph): void {
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const block of graph.blocks) {
      for (const phi of block.phis) {
        if (phi.replacement) continue;
        phi.replacement = onlyInputOf(phi);
        hasChanged ||= phi.replacement !== undefined;
      }
    }
  }
  graph.applyReplacements();
}

function onlyInputOf(phi: Node): Node | undefined {
  let only: Node | undefined;
  for (const { current } of phi.inputs) {
    if (current === phi || current === only) continue;
    if (only) return undefined;
    only = current;
  }
  return only;
}
