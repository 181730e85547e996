import { type Block, type FrameState, forEachStateValue, type Graph, type Node } from "../ir/graph.ts";
import { Effect } from "../ir/operator.ts";

export const isSafepoint = ({ operator: { effect } }: Node): boolean =>
  effect === Effect.Allocate || effect === Effect.Call;

/** Which values are still needed where. Constants and roots are written out at each use, so they never are. */
export class Liveness {
  /** By block order. The block's own phis are not among them. */
  readonly liveIn: Node[][] = [];
  /** For each node, the values that nothing needs after it, itself included if it is never used. */
  readonly lastUses = new Map<Node, Node[]>();
  /** For each safepoint, the references that the collector must find in the frame. */
  readonly rootsAt = new Map<Node, Node[]>();

  constructor(graph: Graph) {
    const { blocks, loops } = graph;
    // In SSA a value that is live into a loop is live all through it, so one pass and that rule are enough.
    for (let i = blocks.length - 1; i >= 0; i--) this.scan(blocks[i], blocks[i].loop === undefined);
    for (const { header, blocks: members } of loops.toReversed()) {
      const through = this.liveIn[header.order];
      for (const { order } of members)
        if (order !== header.order) this.liveIn[order] = [...new Set([...this.liveIn[order], ...through])];
    }
    for (const block of blocks) if (block.loop) this.scan(block, true);
  }

  private scan(block: Block, isFinal: boolean): void {
    const live = new Set<Node>();
    for (const next of block.successors) {
      for (const value of this.liveIn[next.order] ?? []) live.add(value);
      const position = next.predecessors.indexOf(block);
      for (const { inputs } of next.phis) if (inputs[position].block) live.add(inputs[position]);
    }
    let dying: Node[] = [];
    let lastState: FrameState | undefined;
    const use = (value: Node): void => {
      if (!value.block || live.has(value)) return;
      live.add(value);
      dying.push(value);
    };
    for (let i = block.nodes.length - 1; i >= 0; i--) {
      const node = block.nodes[i];
      dying = live.delete(node) || node.type === undefined ? [] : [node];
      if (node.state && node.state !== lastState) forEachStateValue(node.state, use);
      lastState = node.state ?? lastState;
      if (isFinal && isSafepoint(node))
        this.rootsAt.set(
          node,
          [...live].filter((value) => value.facts),
        );
      node.inputs.forEach(use);
      if (isFinal && dying.length > 0) this.lastUses.set(node, dying);
    }
    for (const phi of block.phis) live.delete(phi);
    this.liveIn[block.order] ??= [...live];
  }
}
