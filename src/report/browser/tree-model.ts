import type { DominatorTree, TreeRow } from "../../analysis/dump/tree.ts";
import { formatCount } from "../units.ts";

/** Stands for the parent of the top rows. */
export const TOP = -1;

/** The page's rows, by index. */
export class TreeModel {
  readonly rows: readonly TreeRow[];
  private readonly children = new Map<number, number[]>();

  constructor(private readonly tree: DominatorTree) {
    this.rows = tree.rows;
    for (const [index, { parent }] of tree.rows.entries()) {
      if (!this.children.has(parent)) this.children.set(parent, []);
      this.children.get(parent)!.push(index);
    }
    for (const list of this.children.values()) list.sort(this.bySize);
  }

  /** The largest first. */
  childrenOf(row: number): readonly number[] {
    return this.children.get(row) ?? [];
  }

  /** From the top down to the row itself. */
  ancestryOf(row: number): number[] {
    return row === TOP ? [] : [...this.ancestryOf(this.rows[row].parent), row];
  }

  nameOf(row: number): string {
    const { label, objects } = this.rows[row];
    return objects === 1 ? label : `${formatCount(objects)} more ${label}`;
  }

  /** The field or root that holds it. */
  holderOf(row: number): string {
    return this.tree.steps[this.rows[row].step]?.text ?? "";
  }

  pathOf(row: number): string[] {
    const path = [this.nameOf(row)];
    for (let step = this.rows[row].step; step >= 0; step = this.tree.steps[step].previous)
      path.push(this.tree.steps[step].text);
    return path.reverse();
  }

  search(text: string): number[] {
    const wanted = text.toLowerCase();
    const matches = (row: number): boolean =>
      `${this.rows[row].label}\n${this.holderOf(row)}\n${this.rows[row].values ?? ""}`.toLowerCase().includes(wanted);
    return [...this.rows.keys()].filter(matches).sort(this.bySize);
  }

  private readonly bySize = (a: number, b: number): number => this.rows[b].retainedBytes - this.rows[a].retainedBytes;
}
