import type { Block, FlowGraph } from "./blocks.ts";
import { forEachRead, writtenCount } from "./registers.ts";

/** Which registers may still be read, by handlers too, on entry to each instruction. A wide value has both halves. */
export class Liveness {
  private readonly wordsPerRow: number;
  /** A row for each instruction, with a bit for each register. */
  private readonly rows: Int32Array;

  /** `keptAt` lists the registers that count as read before an instruction. */
  constructor(
    private readonly graph: FlowGraph,
    private readonly keptAt?: (index: number) => readonly number[],
  ) {
    this.wordsPerRow = (graph.code.registers + 31) >> 5;
    this.rows = new Int32Array(graph.instructions.length * this.wordsPerRow);
    const live = new Int32Array(this.wordsPerRow);
    const pending = [...graph.blocks];
    const isPending = new Uint8Array(pending.length).fill(1);
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      isPending[block.index] = 0;
      if (!this.update(block, live)) continue;
      for (const predecessor of block.predecessors) {
        if (isPending[predecessor.index] === 0) pending.push(predecessor);
        isPending[predecessor.index] = 1;
      }
    }
  }

  isLive(index: number, register: number): boolean {
    return (this.rows[index * this.wordsPerRow + (register >> 5)] & (1 << register)) !== 0;
  }

  /** In ascending order. */
  liveAt(index: number): number[] {
    const registers: number[] = [];
    for (let word = 0; word < this.wordsPerRow; word++) {
      for (let bits = this.rows[index * this.wordsPerRow + word]; bits !== 0; bits &= bits - 1) {
        registers.push(32 * word + 31 - Math.clz32(bits & -bits));
      }
    }
    return registers;
  }

  /** Recomputes the block's rows, and tells whether the first changed. */
  private update(block: Block, live: Int32Array): boolean {
    const { rows, wordsPerRow } = this;
    const markLive = (register: number): void => {
      live[register >> 5] |= 1 << register;
    };
    let changed = false;
    live.fill(0);
    this.addEntries(block.successors, live);
    for (let i = block.end - 1; i >= block.start; i--) {
      const instruction = this.graph.instructions[i];
      for (let register = instruction.a, end = register + writtenCount(instruction); register < end; register++) {
        live[register >> 5] &= ~(1 << register);
      }
      // An instruction that throws has written nothing.
      if (i === block.end - 1) this.addEntries(block.handlers, live);
      forEachRead(instruction, markLive);
      this.keptAt?.(i).forEach(markLive);
      changed = false;
      for (let word = 0; word < wordsPerRow; word++) {
        changed ||= rows[i * wordsPerRow + word] !== live[word];
        rows[i * wordsPerRow + word] = live[word];
      }
    }
    return changed;
  }

  private addEntries(blocks: readonly Block[], live: Int32Array): void {
    for (const { start } of blocks) {
      for (let word = 0; word < live.length; word++) live[word] |= this.rows[start * live.length + word];
    }
  }
}
