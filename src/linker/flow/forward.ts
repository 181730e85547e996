import { type Block, type FlowGraph, tooComplex } from "./blocks.ts";

/** One cell for each register. */
type State = Uint8Array | Int32Array;

export interface ForwardAnalysis<Cells extends State> {
  /** Changes the state before the instruction into the state after it. */
  step(state: Cells, index: number): void;
  /** Merges `incoming` into `state`, and tells whether that changed it. */
  merge(state: Cells, incoming: Cells): boolean;
  /** The state on one ordinary edge, where taking that edge tells something more. Must leave `state` as it is. */
  refine?(state: Cells, from: Block, to: Block): Cells;
}

/** In cells touched. It stops a contrived method that converges one register at a time. */
const WORK_LIMIT = 2 ** 30;
const INSTRUCTION_WORK = 16;

/** The state on entry to each block, undefined for the unreachable ones. Takes over `entry`. */
export function solveForward<Cells extends State>(
  graph: FlowGraph,
  entry: Cells,
  analysis: ForwardAnalysis<Cells>,
): (Cells | undefined)[] {
  const { blocks } = graph;
  const states = new Array<Cells | undefined>(blocks.length);
  const isPending = new Uint8Array(blocks.length);
  const state = entry.slice() as Cells;
  let next = 0;
  let work = 0;

  function flowInto({ index }: Block, incoming: Cells): void {
    const known = states[index];
    work += incoming.length;
    if (known === undefined) states[index] = incoming.slice() as Cells;
    else if (!analysis.merge(known, incoming)) return;
    isPending[index] = 1;
    if (index < next) next = index;
  }

  states[0] = entry;
  isPending[0] = 1;
  // Earliest block first, so that a loop settles before the code after it is visited.
  for (let current = 0; current >= 0; current = isPending.indexOf(1, next)) {
    const block = blocks[current];
    const { start, end, handlers, successors } = block;
    work += current - next + INSTRUCTION_WORK * (end - start);
    if (work > WORK_LIMIT) throw tooComplex(graph.code);
    isPending[current] = 0;
    next = current + 1;
    state.set(states[current]!);
    for (let i = start; i < end - 1; i++) analysis.step(state, i);
    for (let h = 0; h < handlers.length; h++) flowInto(handlers[h], state);
    analysis.step(state, end - 1);
    for (let s = 0; s < successors.length; s++) {
      flowInto(successors[s], analysis.refine?.(state, block, successors[s]) ?? state);
    }
  }
  return states;
}
