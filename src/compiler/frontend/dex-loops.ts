// The loops of a method's dex code, irreducible ones included: nested strongly connected components.
import type { Block } from "../../linker/flow/blocks.ts";
import type { MethodCode } from "../../linker/flow/method-code.ts";
import { writtenCount } from "../../linker/flow/registers.ts";
import { TooComplex } from "../compilation.ts";
import { reversePostOrder } from "../ir/traversal.ts";

export interface DexLoop {
  /** Of its blocks, the one that a search from the method's entry reaches first. */
  readonly header: Block;
  /** The registers that it writes. */
  readonly written: ReadonlySet<number>;
}

/** A depth must be a bit of a mask. */
const MAX_DEPTH = 30;

const nests = new WeakMap<MethodCode, DexLoop[][]>();

const edgesOf = (block: Block): readonly Block[] =>
  block.handlers.length === 0 ? block.successors : [...block.successors, ...block.handlers];

/** For each block, by index, the loops around it from the outermost inwards. */
export function loopNestsOf(code: MethodCode): readonly (readonly DexLoop[])[] {
  let nest = nests.get(code);
  if (!nest) {
    nest = code.blocks.map(() => []);
    findLoops(code, reversePostOrder(code.blocks[0], edgesOf), nest);
    nests.set(code, nest);
  }
  return nest;
}

/** Kosaraju's second pass: in reverse post-order, what reaches a block and is still unclaimed is its component. */
function findLoops(code: MethodCode, ordered: readonly Block[], nest: DexLoop[][]): void {
  const unclaimed = new Set(ordered);
  for (const header of ordered) {
    if (!unclaimed.delete(header)) continue;
    const members = [header];
    for (const member of members)
      for (const before of member.predecessors) if (unclaimed.delete(before)) members.push(before);
    if (members.length === 1 && !header.predecessors.includes(header)) continue;
    const loop = { header, written: writtenIn(code, members) };
    for (const member of members) if (nest[member.index].push(loop) > MAX_DEPTH) throw new TooComplex();
    const inside = new Set(members);
    const body = reversePostOrder(header, (block) => edgesOf(block).filter((next) => inside.has(next)));
    findLoops(code, body.slice(1), nest);
  }
}

function writtenIn({ instructions }: MethodCode, blocks: readonly Block[]): Set<number> {
  const written = new Set<number>();
  for (const { start, end } of blocks) {
    for (let i = start; i < end; i++) {
      for (let half = 0; half < writtenCount(instructions[i]); half++) written.add(instructions[i].a + half);
    }
  }
  return written;
}
