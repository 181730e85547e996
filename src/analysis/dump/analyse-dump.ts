import type { Device } from "../../android/device.ts";
import { InputError } from "../../formats/errors.ts";
import { Dominators } from "../graph/dominators.ts";
import { type DumpFlaws, forEachInstance, type HeapGraph, labelOf } from "../graph/heap-graph.ts";
import { type ClassTotals, classHistogram } from "../graph/histogram.ts";
import { keepLargest, largestHolders } from "../graph/holders.ts";
import { RootPaths } from "../graph/root-paths.ts";
import type { DumpRuntime } from "../graph/size-model.ts";
import { classChanges } from "./difference.ts";
import { type DuplicateGroup, duplicateBitmaps, duplicateStrings } from "./duplicates.ts";
import { type DeviceFit, fitOnDevices, type HeapUse, heapUseOf } from "./heap-use.ts";
import { findLeaks, type Leak } from "./leaks.ts";
import { sparseCollections } from "./sparse-collections.ts";
import { browsableTree, type DominatorTree } from "./tree.ts";
import { describeValues } from "./values.ts";

export interface DumpQuestions {
  readonly devices: readonly Device[];
  /** The length of each list of objects. */
  readonly top: number;
  /** Includes field values, which may be personal. */
  readonly values?: boolean | undefined;
  /** Includes the dominator tree. */
  readonly tree?: boolean | undefined;
  /** Lists the largest instances of this class, given by its full or its simple name. */
  readonly className?: string | undefined;
  readonly earlier?: DumpTotals | undefined;
}

/** All that a comparison needs of a dump. */
export interface DumpTotals extends HeapUse {
  readonly name: string;
  readonly flaws: DumpFlaws;
  readonly classes: ClassTotals[];
}

export interface HeldObject {
  readonly className: string;
  readonly retainedBytes: number;
  readonly path: string[];
  readonly values?: string | undefined;
}

/** Each group has the path of one of its members. */
export interface Waste<Group> {
  readonly wastedBytes: number;
  readonly largest: (Group & { readonly wastedBytes: number; readonly path: string[] })[];
}

export interface DumpAnalysis extends DumpTotals {
  readonly runtime: DumpRuntime;
  readonly leaks: Leak[];
  /** More than `leaks` holds, if there are hundreds. */
  readonly leakCount: number;
  readonly holders: HeldObject[];
  readonly instances?: HeldObject[] | undefined;
  readonly duplicateStrings: Waste<{ readonly copies: number; readonly values?: string | undefined }>;
  readonly duplicateBitmaps: Waste<{ readonly copies: number; readonly width: number; readonly height: number }> & {
    /** Bitmaps whose pixels are not in the dump, and so were not compared. */
    readonly withoutPixels: number;
  };
  readonly sparseCollections: Waste<{
    readonly className: string;
    readonly heldBy?: string | undefined;
    readonly count: number;
  }>;
  readonly devices: DeviceFit[];
  /** Figures are this dump's minus the earlier one's. */
  readonly difference?:
    | {
        readonly earlier: string;
        readonly flaws: DumpFlaws;
        readonly chargedBytes: number;
        readonly classes: ClassTotals[];
      }
    | undefined;
  readonly tree?: DominatorTree | undefined;
}

/** Enough to include every object that can dominate the heap. */
const MIN_HOLDERS = 3;

export function totalsOf(dominators: Dominators): DumpTotals {
  const { name, flaws } = dominators.graph;
  return { name, flaws, ...heapUseOf(dominators), classes: classHistogram(dominators) };
}

export function analyseDump(graph: HeapGraph, questions: DumpQuestions): DumpAnalysis {
  const { top, earlier, className } = questions;
  const dominators = new Dominators(graph);
  const totals = totalsOf(dominators);
  // These borrow the arrays that the paths will keep.
  const strings = duplicateStrings(dominators, top);
  const bitmaps = duplicateBitmaps(dominators, top);
  const sparse = sparseCollections(dominators);
  const paths = new RootPaths(graph);
  const holders = largestHolders(dominators, paths, Math.max(top, MIN_HOLDERS));
  const valuesOf = (node: number): string | undefined => (questions.values ? describeValues(graph, node) : undefined);
  const held = (node: number, path = paths.to(node)): HeldObject => ({
    className: labelOf(graph, node),
    retainedBytes: dominators.retainedBytes(node),
    path,
    values: valuesOf(node),
  });
  const copiesOf = ({ node, ...group }: DuplicateGroup) => ({ ...group, path: paths.to(node) });
  const sideOf = ({ node }: DuplicateGroup, field: string): number => Number(graph.objects.valueOf(node, field) ?? 0);
  return {
    ...totals,
    runtime: graph.runtime,
    ...findLeaks(dominators, paths, holders, totals.chargedBytes),
    holders: holders.slice(0, top).map(({ node, path }) => held(node, path)),
    instances:
      className === undefined ? undefined : largestInstances(dominators, className, top).map((node) => held(node)),
    duplicateStrings: {
      ...strings,
      largest: strings.largest.map((group) => ({ ...copiesOf(group), values: valuesOf(group.node) })),
    },
    duplicateBitmaps: {
      ...bitmaps,
      largest: bitmaps.largest.map((group) => ({
        ...copiesOf(group),
        width: sideOf(group, "mWidth"),
        height: sideOf(group, "mHeight"),
      })),
    },
    sparseCollections: {
      wastedBytes: sparse.reduce((sum, { wastedBytes }) => sum + wastedBytes, 0),
      largest: sparse.slice(0, top).map(({ node, mostBytes: _, ...group }) => ({ ...group, path: paths.to(node) })),
    },
    devices: fitOnDevices(totals.chargedBytes, questions.devices),
    difference: earlier && {
      earlier: earlier.name,
      flaws: earlier.flaws,
      chargedBytes: totals.chargedBytes - earlier.chargedBytes,
      classes: classChanges(earlier.classes, totals.classes),
    },
    tree: questions.tree ? browsableTree(dominators, paths, questions.values === true) : undefined,
  };
}

function largestInstances(dominators: Dominators, className: string, count: number): number[] {
  const { graph } = dominators;
  const isNamed = ({ name }: { name: string }): true | undefined =>
    name === className || name.endsWith(`.${className}`) || undefined;
  if (!graph.classes.some(isNamed)) {
    throw new InputError("class-not-found", {
      problem: `${graph.name} has no class ${className}.`,
      remedy: "Take a name from the list that --json prints. If the app was shrunk, add --mapping.",
    });
  }
  const largest: number[] = [];
  const weightOf = (node: number): number => dominators.retainedUnits[node];
  forEachInstance(graph, isNamed, (node) => {
    if (dominators.isReachable(node)) keepLargest(largest, node, count, weightOf);
  });
  return largest;
}
