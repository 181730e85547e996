// Moves what every iteration of a loop computes alike to just before it, checks included.
import { hoistedGuard } from "../ir/control-operators.ts";
import type { Graph, Loop, Node } from "../ir/graph.ts";
import { Effect } from "../ir/operator.ts";
import { placesWrittenIn } from "./memory.ts";

/** Returns whether anything moved. */
export function hoistInvariants(graph: Graph): boolean {
  return graph.loops.filter(hoistFrom).length > 0;
}

function hoistFrom(loop: Loop): boolean {
  const { entryState, predecessors } = loop.header;
  if (!entryState) return false;
  const [preheader, ...latches] = predecessors;
  const written = placesWrittenIn(loop);
  const isInvariant = (value: Node): boolean => loop.isInvariant(value);
  const canMove = ({ operator: { effect, place }, inputs }: Node): boolean =>
    (effect === Effect.Pure || effect === Effect.Guard || (effect === Effect.Load && written?.has(place!) === false)) &&
    inputs.every(isInvariant);

  const hoisted: Node[] = [];
  for (const block of loop.blocks) {
    if (!latches.every((latch) => block.dominates(latch))) continue;
    block.nodes = block.nodes.filter((node) => {
      if (!canMove(node)) return true;
      node.block = preheader;
      if (node.operator.effect === Effect.Guard) {
        node.operator = hoistedGuard(node.operator.flag);
        node.state = entryState;
      }
      hoisted.push(node);
      return false;
    });
    // What follows a branch on invariants may be safe only because of it, and the branch stays here.
    if (block.successors.length > 1 && block.last.inputs.every(isInvariant)) break;
  }
  preheader.nodes.splice(-1, 0, ...hoisted);
  return hoisted.length > 0;
}
