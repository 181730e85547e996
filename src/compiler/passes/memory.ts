// What nodes do to memory, for the passes that move or remove loads.
import type { Loop, Node } from "../ir/graph.ts";
import { Effect } from "../ir/operator.ts";

export const writesAnywhere = ({ operator: { effect } }: Node): boolean =>
  effect === Effect.Write || effect === Effect.Call;

/** The places that a loop may write, or undefined if it may write any. */
export function placesWrittenIn(loop: Loop): Set<string> | undefined {
  const places = new Set<string>();
  for (const block of loop.blocks) {
    for (const node of block.nodes) {
      if (writesAnywhere(node)) return undefined;
      if (node.operator.effect === Effect.Store) places.add(node.operator.place!);
    }
  }
  return places;
}
