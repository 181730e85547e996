// The part of the dominator tree that a person can browse. Its size does not depend on the dump's: small children are
// summed by class, and only the largest objects of each level are opened.

import { type Dominators, ROOT } from "../graph/dominators.ts";
import { classOf, labelOf } from "../graph/heap-graph.ts";
import { keepLargest } from "../graph/holders.ts";
import { NO_NODE } from "../graph/id-table.ts";
import { describeEdge, type RootPaths } from "../graph/root-paths.ts";
import { describeValues } from "./values.ts";

export interface TreeRow {
  /** An earlier row, or -1. */
  readonly parent: number;
  readonly label: string;
  readonly retainedBytes: number;
  /** More than 1 for a sum of small objects. */
  readonly objects: number;
  /** The step that holds it, or -1. */
  step: number;
  /** Whether it has children that are left out. */
  isCut: boolean;
  values?: string;
}

/** Paths share their beginnings. */
export interface PathStep {
  /** -1 for the first. */
  readonly previous: number;
  text: string;
}

export interface DominatorTree {
  readonly rows: TreeRow[];
  readonly steps: PathStep[];
}

const MAX_DEPTH = 48;
const MAX_TOP_ROWS = 400;
const MAX_CHILD_ROWS = 24;
const MAX_SUM_ROWS = 12;
const OPENED_PER_LEVEL = 300;
/** Past the first, only objects with a hundredth of the heap are opened; past the second, none. */
const SOFT_ROW_LIMIT = 20_000;
const HARD_ROW_LIMIT = 40_000;
const MAX_PATH_STEPS = 64;
const MAX_STEPS = 200_000;

export function browsableTree(dominators: Dominators, paths: RootPaths, showsValues: boolean): DominatorTree {
  const { graph, preorder, parents, reachableBytes } = dominators;
  const sizes = graph.scratch.take(1);
  for (let at = preorder.length - 1; at >= 0; at--) {
    if (parents[preorder[at]] !== ROOT) sizes[parents[preorder[at]]] += sizes[preorder[at]];
  }
  const rows: TreeRow[] = [];
  /** The row of each single object, by its place in the preorder. */
  const rowsAt = new Map<number, number>();
  const bytesAt = (at: number): number => dominators.retainedBytes(preorder[at]);

  const addChildren = (parent: number, start: number, end: number): number[] => {
    const shown: number[] = [];
    const sums = new Map<string, { objects: number; retainedBytes: number }>();
    const addToSum = (at: number, sign: number): void => {
      const { name } = classOf(graph, preorder[at]);
      const sum = sums.get(name) ?? sums.set(name, { objects: 0, retainedBytes: 0 }).get(name)!;
      sum.objects += sign;
      sum.retainedBytes += sign * bytesAt(at);
    };
    for (let at = start; at < end; at += sizes[preorder[at]]) {
      keepLargest(shown, at, parent < 0 ? MAX_TOP_ROWS : MAX_CHILD_ROWS, bytesAt);
      addToSum(at, 1);
    }
    for (const at of shown) {
      const node = preorder[at];
      addToSum(at, -1);
      rowsAt.set(at, rows.length);
      rows.push({
        parent,
        label: labelOf(graph, node),
        retainedBytes: bytesAt(at),
        objects: 1,
        step: -1,
        isCut: sizes[node] > 1,
      });
    }
    const rest = [...sums]
      .filter(([, { objects }]) => objects > 0)
      .sort(([, a], [, b]) => b.retainedBytes - a.retainedBytes);
    const others = rest.splice(parent < 0 ? MAX_TOP_ROWS : MAX_SUM_ROWS).map(([, sum]) => sum);
    const total = (figure: "objects" | "retainedBytes"): number =>
      others.reduce((sum, other) => sum + other[figure], 0);
    if (others.length > 0)
      rest.push(["objects of other classes", { objects: total("objects"), retainedBytes: total("retainedBytes") }]);
    for (const [label, sum] of rest) rows.push({ parent, label, ...sum, step: -1, isCut: false });
    return shown.filter((at) => sizes[preorder[at]] > 1);
  };

  let level = addChildren(-1, 0, preorder.length);
  for (let depth = 1; depth < MAX_DEPTH; depth++) {
    const largest = level.sort((a, b) => bytesAt(b) - bytesAt(a)).slice(0, OPENED_PER_LEVEL);
    level = largest.flatMap((at) => {
      if (rows.length > (bytesAt(at) < reachableBytes / 100 ? SOFT_ROW_LIMIT : HARD_ROW_LIMIT)) return [];
      rows[rowsAt.get(at)!].isCut = false;
      return addChildren(rowsAt.get(at)!, at + 1, at + sizes[preorder[at]]);
    });
  }
  graph.scratch.give(sizes);

  const steps = new StepTable(paths);
  for (const [at, row] of rowsAt) {
    rows[row].step = steps.leadingTo(preorder[at]);
    if (showsValues) rows[row].values = describeValues(graph, preorder[at]);
  }
  return { rows, steps: steps.finish() };
}

/** Names edges only at the end, so that an array of millions is read once however many paths pass through it. */
class StepTable {
  private readonly steps: PathStep[] = [{ previous: -1, text: "… a long path …" }];
  private readonly byTarget = new Map<number, number>();
  private readonly holders = new Set<number>();

  constructor(private readonly paths: RootPaths) {}

  leadingTo(node: number): number {
    const { previous } = this.paths;
    const { steps, byTarget } = this;
    const missing: number[] = [];
    const maxSteps = steps.length < MAX_STEPS ? MAX_PATH_STEPS : 1;
    let target = node;
    for (
      ;
      !byTarget.has(target) && previous[target] !== NO_NODE && missing.length < maxSteps;
      target = previous[target]
    ) {
      missing.push(target);
    }
    if (!byTarget.has(target) && previous[target] === NO_NODE) {
      const [text] = this.paths.describeRoot(target);
      byTarget.set(target, text === undefined ? -1 : steps.push({ previous: -1, text }) - 1);
    }
    let step = byTarget.get(target) ?? 0;
    for (const next of missing.reverse()) {
      step = steps.push({ previous: step, text: "" }) - 1;
      byTarget.set(next, step);
      this.holders.add(previous[next]);
    }
    return step;
  }

  finish(): PathStep[] {
    const { graph, previous } = this.paths;
    for (const holder of Int32Array.from(this.holders).sort()) {
      graph.objects.forEachEdge(holder, (edge, name) => {
        const index = edge >= 0 && previous[edge] === holder ? this.byTarget.get(edge) : undefined;
        if (index !== undefined) this.steps[index].text ||= describeEdge(graph, holder, name);
        return true;
      });
    }
    return this.steps;
  }
}
