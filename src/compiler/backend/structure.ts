// Nests a list of blocks into Wasm's structures, and writes the jumps between them.
import { br, brIf, brTable, type Code, type Hint, Label, labelledBlock, labelledLoop, when } from "../../wasm/code.ts";
import { i32, plus } from "../../wasm/instructions.ts";
import type { Block, Loop } from "../ir/graph.ts";
import type { SwitchOperator } from "../ir/operator.ts";

/** The engine keeps a hinted path out of line and gives it no registers, so only a rare one gets the hint. */
const RARE = 0.03;
const MIN_TABLE_CASES = 4;
const MAX_TABLE_ENTRIES_PER_CASE = 8;

export class Structure {
  private readonly forward = new Map<Block, { label: Label; firstSource: number }>();
  private readonly backward = new Map<Block, Label>();

  /** The blocks that dominate a loop. */
  private readonly beforeLoops = new Set<Block>();

  constructor(loops: readonly Loop[]) {
    for (const { header } of loops) {
      for (let block: Block | undefined = header; block && !this.beforeLoops.has(block); block = block.dominator)
        this.beforeLoops.add(block);
    }
  }

  goto(from: Block, to: Block): Code {
    return to.order === from.order + 1 ? [] : br(this.labelOf(from, to));
  }

  branch(from: Block, condition: Code): Code {
    const [ifNonZero, ifZero] = from.successors;
    const isInverted = ifNonZero.order === from.order + 1;
    const [taken, other] = isInverted ? [ifZero, ifNonZero] : [ifNonZero, ifZero];
    const hint: Hint = this.isCold(from, taken) ? "unlikely" : this.isCold(from, other) ? "likely" : undefined;
    return [brIf(this.labelOf(from, taken), isInverted ? i32.eqz(condition) : condition, hint), this.goto(from, other)];
  }

  switch(from: Block, { keys, targets }: SwitchOperator, key: Code): Code {
    const labels = from.successors.map((to) => this.labelOf(from, to));
    return emitSwitch(
      key,
      keys,
      targets.map((target) => labels[target]),
      labels[labels.length - 1],
    );
  }

  /** Call once all the jumps are written. Each `block` opens as late as its first jump and proper nesting allow. */
  nest(blocks: readonly Block[], codeOf: (block: Block) => Code): Code {
    const pieces: { start: number; code: Code }[] = [];
    const wrap = (start: number, structure: (body: Code) => Code): void => {
      const inner = pieces.splice(pieces.findLastIndex((piece) => piece.start <= start));
      pieces.push({ start: inner[0].start, code: structure(inner.map((piece) => piece.code)) });
    };
    for (const block of blocks) {
      const target = this.forward.get(block);
      if (target) wrap(target.firstSource, (body) => labelledBlock(target.label, body));
      pieces.push({ start: block.order, code: codeOf(block) });
      for (let loop = block.loop; loop && loop.blocks.at(-1) === block; loop = loop.parent) {
        const label = this.backward.get(loop.header)!;
        wrap(loop.header.order, (body) => labelledLoop(label, body));
      }
    }
    return pieces.map((piece) => piece.code);
  }

  /** The engine treats all that follows a cold edge as cold, so the way out of a loop, or into one, never is. */
  private isCold(from: Block, to: Block): boolean {
    const [first, second] = from.successors;
    return (
      to.frequency < RARE * (first.frequency + second.frequency) && to.loop === from.loop && !this.beforeLoops.has(to)
    );
  }

  private labelOf(from: Block, to: Block): Label {
    if (to.order <= from.order) return this.backward.get(to) ?? this.backward.set(to, new Label()).get(to)!;
    const target = this.forward.get(to) ?? { label: new Label(), firstSource: from.order };
    target.firstSource = Math.min(target.firstSource, from.order);
    this.forward.set(to, target);
    return target.label;
  }
}

/** A binary search whose leaves are tables, where the keys are dense enough. */
export function emitSwitch(key: Code, keys: readonly number[], labels: readonly Label[], fallback: Label): Code {
  const search = (start: number, end: number): Code => {
    const count = end - start;
    if (count < MIN_TABLE_CASES) {
      const tests = keys.slice(start, end).map((each, i) => brIf(labels[start + i], i32.eq(key, i32.const(each))));
      return [tests, br(fallback)];
    }
    const span = keys[end - 1] - keys[start] + 1;
    if (span <= count * MAX_TABLE_ENTRIES_PER_CASE) {
      const table = new Array<Label>(span).fill(fallback);
      for (let i = start; i < end; i++) table[keys[i] - keys[start]] = labels[i];
      return brTable(plus(key, -keys[start]), table, fallback);
    }
    const middle = (start + end) >> 1;
    return [when(i32.lt_s(key, i32.const(keys[middle])), search(start, middle)), search(middle, end)];
  };
  return search(0, keys.length);
}
