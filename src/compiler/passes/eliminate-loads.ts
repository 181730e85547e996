import type { Block, Node } from "../ir/graph.ts";
import { Effect } from "../ir/operator.ts";
import { placesWrittenIn, writesAnywhere } from "./memory.ts";

/** A load of `place` through these inputs would give `value`. */
interface Content {
  readonly place: string;
  readonly holder: Node | undefined;
  readonly index: Node | undefined;
  readonly value: Node;
}

/** Bounds the cost of each lookup and merge. */
const MAX_CONTENTS = 48;

/** Follows what memory is known to hold, through blocks that are visited in order. */
export class KnownMemory {
  private contents: Content[] = [];
  private readonly atEnd = new Map<Block, Content[]>();

  enter(block: Block): void {
    let common: Content[] | undefined;
    for (const predecessor of block.predecessors) {
      const contents = this.atEnd.get(predecessor);
      if (contents) common = common?.filter((content) => contents.includes(content)) ?? contents.slice();
    }
    this.contents = common ?? [];
    if (!block.isLoopHeader) return;
    const written = placesWrittenIn(block.loop!);
    this.contents = this.contents.filter(({ place }) => written !== undefined && !written.has(place));
  }

  leave(block: Block): void {
    this.atEnd.set(block, this.contents);
  }

  /** Takes note of a node. If it is a load whose value is known, returns that. */
  visit(node: Node): Node | undefined {
    const { effect, place, flag: storesExactly } = node.operator;
    if (writesAnywhere(node)) this.contents = [];
    if (place === undefined) return undefined;
    const [holder, index] = effect === Effect.Load ? node.inputs : node.inputs.slice(0, -1);
    if (effect === Effect.Load) {
      const known = this.contents.find(
        (each) => each.place === place && each.holder === holder && each.index === index,
      );
      if (!known) this.add({ place, holder, index, value: node });
      return known?.value;
    }
    this.contents = this.contents.filter((each) => each.place !== place || areApart(each, holder, index));
    if (storesExactly) this.add({ place, holder, index, value: node.inputs[node.inputs.length - 1] });
    return undefined;
  }

  private add(content: Content): void {
    if (this.contents.push(content) > MAX_CONTENTS) this.contents.shift();
  }
}

const isAllocation = (node: Node | undefined): boolean => node?.operator.effect === Effect.Allocate;

function areApart(content: Content, holder: Node | undefined, index: Node | undefined): boolean {
  if (content.holder !== holder && isAllocation(content.holder) && isAllocation(holder)) return true;
  return content.index !== index && content.index?.isConstant === true && index?.isConstant === true;
}
