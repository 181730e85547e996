import { forEachUse, type Graph, type Node } from "../ir/graph.ts";
import { Effect } from "../ir/operator.ts";

export function removeDeadCode(graph: Graph): void {
  const isNeeded = new Uint8Array(graph.nodeCount);
  const pending: Node[] = [];
  const need = (node: Node): void => {
    if (isNeeded[node.id] === 0) pending.push(node);
    isNeeded[node.id] = 1;
  };
  for (const block of graph.blocks) for (const node of block.nodes) if (node.operator.effect > Effect.Read) need(node);
  for (let node = pending.pop(); node; node = pending.pop()) forEachUse(node, need);
  const keep = (node: Node): boolean => isNeeded[node.id] === 1;
  for (const block of graph.blocks) {
    block.phis = block.phis.filter(keep);
    block.nodes = block.nodes.filter(keep);
  }
}
