// Drops unreachable blocks, and finds the order, dominators and loops of the rest. The graph is reducible.
import { type Block, type Graph, Loop } from "../ir/graph.ts";
import { reversePostOrder } from "../ir/traversal.ts";

export function orderBlocks(graph: Graph): void {
  for (const block of graph.blocks) block.order = -1;
  const blocks = reversePostOrder(graph.entry, (block) => block.successors);
  number(blocks);
  for (const block of blocks) {
    block.loop = undefined;
    for (const predecessor of block.predecessors.filter(({ order }) => order < 0)) removeEdge(predecessor, block);
    const forward = block.predecessors.filter(({ order }) => order < block.order);
    block.dominator = forward.length === 0 ? undefined : forward.reduce(commonDominator);
  }
  graph.loops = [];
  for (let i = blocks.length - 1; i >= 0; i--) findLoop(graph, blocks[i]);
  for (const block of blocks) for (let loop = block.loop; loop; loop = loop.parent) loop.blocks.push(block);
  graph.blocks = [];
  appendTogether(graph.blocks, blocks, undefined);
  number(graph.blocks);
  for (const loop of graph.loops) loop.blocks.sort((a, b) => a.order - b.order);
}

export function removeEdge(from: Block, to: Block): void {
  const position = to.predecessors.indexOf(from);
  to.predecessors.splice(position, 1);
  for (const phi of to.phis) phi.inputs.splice(position, 1);
}

function number(blocks: readonly Block[]): void {
  for (let i = 0; i < blocks.length; i++) blocks[i].order = i;
}

function commonDominator(first: Block, second: Block): Block {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a.order > b.order) a = a.dominator!;
    else b = b.dominator!;
  }
  return a;
}

/** Inner loops have been found already, and are stepped over from their headers. */
function findLoop(graph: Graph, header: Block): void {
  const pending = header.predecessors.filter(({ order }) => order >= header.order);
  if (pending.length === 0) return;
  const loop = new Loop(header);
  header.loop = loop;
  graph.loops.push(loop);
  for (let block = pending.pop(); block; block = pending.pop()) {
    let outermost = block.loop;
    while (outermost?.parent) outermost = outermost.parent;
    if (outermost === loop) continue;
    if (outermost) outermost.parent = loop;
    else block.loop = loop;
    pending.push(...(outermost?.header ?? block).predecessors);
  }
}

function appendTogether(ordered: Block[], blocks: readonly Block[], loop: Loop | undefined): void {
  for (const block of blocks) {
    if (block.loop === loop) ordered.push(block);
    else if (block.isLoopHeader && block.loop!.parent === loop) appendTogether(ordered, block.loop!.blocks, block.loop);
  }
}
