// Checks and prints the graph, for tests and for whoever changes a pass.
import { type Block, forEachUse, type Graph, type Node } from "./graph.ts";
import { Effect } from "./operator.ts";

function nameOf(node: Node): string {
  if (node.isConstant) return node.isWide ? `#${node.low}:${node.high}` : `#${node.low}`;
  return node.root === 0 ? `v${node.id}` : `@${node.root}`;
}

export function printGraph({ blocks }: Graph): string {
  const names = (list: readonly Block[]): string => list.map(({ order }) => `b${order}`).join(" ");
  const lines = blocks.flatMap((block) => [
    `b${block.order}${block.isLoopHeader ? " loop" : ""} (${block.frequency.toPrecision(2)}) from ${names(block.predecessors)} to ${names(block.successors)}`,
    ...[...block.phis, ...block.nodes].map((node) => {
      const place = node.state ? `  ; ${node.state.method.qualifiedName}@${node.state.index}` : "";
      return `  ${node.type ? `${nameOf(node)} = ` : ""}${node.operator.name} ${node.inputs.map(nameOf).join(" ")}${place}`;
    }),
  ]);
  return lines.join("\n");
}

/** Throws unless every block is well formed and every value is defined before each use, on every path. */
export function verifyGraph(graph: Graph, afterPass: string): void {
  const defined = new Set<Node>();
  const require = (holds: boolean, block: Block, problem: string): void => {
    if (!holds) throw new Error(`After ${afterPass}, in b${block.order}: ${problem}.\n${printGraph(graph)}`);
  };
  const requireAvailable = (value: Node, block: Block): void =>
    require(!value.replacement &&
      (!value.block ||
        (defined.has(value) && value.block.dominates(block))), block, `${nameOf(value)} is not available`);
  for (const block of graph.blocks) {
    for (const phi of block.phis) defined.add(phi);
    for (const node of block.nodes) {
      require(node.block === block &&
        (node.operator.effect === Effect.End) === (node === block.last), block, `${nameOf(node)} is misplaced`);
      forEachUse(node, (used) => requireAvailable(used, block));
      defined.add(node);
    }
    for (const next of block.successors) {
      require(block.successors.length === 1 || next.predecessors.length === 1, block, "an edge is critical");
      for (const phi of next.phis) requireAvailable(phi.inputs[next.predecessors.indexOf(block)], block);
    }
  }
}
