// Objects that should be gone and are still strongly reachable.

import { KB } from "../../android/sizes.ts";
import type { Dominators } from "../graph/dominators.ts";
import type { HeapClass } from "../graph/heap-class.ts";
import { classOf, forEachInstance, type HeapGraph, labelOf } from "../graph/heap-graph.ts";
import type { Holder } from "../graph/holders.ts";
import { NO_NODE } from "../graph/id-table.ts";
import { ROOT_PREFIX, RootPaths } from "../graph/root-paths.ts";

export type LeakReason = "destroyed-activity" | "destroyed-fragment" | "destroyed-service" | "watched" | "dominates";

export interface Leak {
  readonly className: string;
  readonly reasons: LeakReason[];
  readonly retainedBytes: number;
  /** The key of LeakCanary's reference. */
  readonly watchKey?: string | undefined;
  /** From a static field if there is such a path, since that is the one that the app's code can cut. */
  readonly path: string[];
  /** From another kind of root, which holds the object too. */
  readonly shorterPath?: string[] | undefined;
}

/** One object is a suspect if it retains this share of the heap, and enough to matter. */
const DOMINATING_SHARE = 1 / 3;
const DOMINATING_BYTES = 256 * KB;
/** The largest are kept. */
const MAX_LEAKS = 200;
const FRAGMENT_CLASSES = ["androidx.fragment.app.Fragment", "android.support.v4.app.Fragment", "android.app.Fragment"];
const WATCHER_CLASSES = ["leakcanary.KeyedWeakReference", "com.squareup.leakcanary.KeyedWeakReference"];

export function findLeaks(
  dominators: Dominators,
  paths: RootPaths,
  holders: readonly Holder[],
  heapBytes: number,
): { leaks: Leak[]; leakCount: number } {
  const { graph } = dominators;
  const { objects } = graph;
  const suspects = new Map<number, { reasons: Set<LeakReason>; watchKey?: string | undefined }>();
  const suspect = (node: number, reason: LeakReason, watchKey?: string): void => {
    if (node === NO_NODE || !dominators.isReachable(node)) return;
    const known = suspects.get(node);
    suspects.set(node, { reasons: new Set(known?.reasons).add(reason), watchKey: known?.watchKey ?? watchKey });
  };
  const running = new Map<number, Set<number>>();
  forEachInstance(graph, roleOf, (node, role) => {
    if (role === "watched") {
      // From version 2, -1 means that LeakCanary was still waiting for the object to be collected.
      if (objects.valueOf(node, "retainedUptimeMillis") === -1n) return;
      suspect(objects.follow(node, "referent"), role, objects.textOf(objects.follow(node, "key")));
    } else if (role === "destroyed-activity") {
      if (objects.valueOf(node, "mDestroyed")) suspect(node, role);
    } else if (role === "destroyed-fragment") {
      // A new fragment has no manager either, but none of its callbacks has run.
      if (objects.valueOf(node, "mFragmentManager") === 0 && objects.valueOf(node, "mCalled") !== 0)
        suspect(node, role);
    } else {
      const services = objects.follow(objects.follow(node, "mThread"), "mServices");
      if (services === NO_NODE) return;
      if (!running.has(services)) running.set(services, contentsOfMap(graph, services));
      if (!running.get(services)!.has(node)) suspect(node, role);
    }
  });
  for (const { node, retainedBytes } of holders) {
    if (retainedBytes >= Math.max(DOMINATING_BYTES, DOMINATING_SHARE * heapBytes)) suspect(node, "dominates");
  }
  const isGuess = (reasons: Set<LeakReason>): number => Number(reasons.size === 1 && reasons.has("dominates"));
  const classRoots = graph.roots.filter(({ kind }) => kind === "class");
  const staticPaths = [...suspects.values()].every(({ reasons }) => isGuess(reasons))
    ? undefined
    : new RootPaths(graph, classRoots);
  const pathsTo = (node: number): Pick<Leak, "path" | "shorterPath"> => {
    const [shortest, fromStatic] = [paths.to(node), staticPaths?.to(node) ?? []];
    if (fromStatic.length === 0 || !shortest[0].startsWith(ROOT_PREFIX)) return { path: shortest };
    return { path: fromStatic, shorterPath: shortest };
  };
  const leaks = [...suspects]
    .sort(
      ([a, first], [b, second]) =>
        isGuess(first.reasons) - isGuess(second.reasons) || dominators.retainedBytes(b) - dominators.retainedBytes(a),
    )
    .slice(0, MAX_LEAKS)
    .map(([node, { reasons, watchKey }]) => ({
      className: labelOf(graph, node),
      reasons: [...reasons],
      retainedBytes: dominators.retainedBytes(node),
      watchKey,
      ...pathsTo(node),
    }));
  if (staticPaths) graph.scratch.give(staticPaths.previous);
  return { leaks, leakCount: suspects.size };
}

function roleOf(cls: HeapClass): Exclude<LeakReason, "dominates"> | undefined {
  if (WATCHER_CLASSES.includes(cls.name)) return "watched";
  if (cls.extends("android.app.Activity")) return "destroyed-activity";
  if (cls.extends("android.app.Service")) return "destroyed-service";
  return FRAGMENT_CLASSES.some((name) => cls.extends(name)) ? "destroyed-fragment" : undefined;
}

/** The keys and values of an ArrayMap or a HashMap, with the parts that it is made of. */
function contentsOfMap(graph: HeapGraph, map: number): Set<number> {
  const { edges, firstEdges } = graph;
  const found = new Set([map]);
  for (const node of found) {
    const cls = classOf(graph, node);
    if (node !== map && !cls.isArray && !cls.name.startsWith("java.util.")) continue;
    for (let edge = firstEdges[node]; edge < firstEdges[node + 1]; edge++) if (edges[edge] >= 0) found.add(edges[edge]);
  }
  return found;
}
