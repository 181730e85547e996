import type { Graph, Node } from "../ir/graph.ts";
import { Effect } from "../ir/operator.ts";

/**
 * The interpreter can safely run again whatever had no effect. So a guard takes the state of the one before it if
 * nothing has happened between them, and the back end writes one exit for both. Exits are most of the code.
 */
export function shareExits(graph: Graph): void {
  for (const { nodes } of graph.blocks) {
    let first: Node | undefined;
    for (const node of nodes) {
      const { effect, exitReason } = node.operator;
      if (effect !== Effect.Guard) first = effect <= Effect.Read ? first : undefined;
      else if (first && first.operator.exitReason === exitReason) node.state = first.state;
      else first = node;
    }
  }
}
