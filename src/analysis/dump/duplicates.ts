// Strings and bitmaps with equal contents. Contents count as equal if their 64-bit hashes are, so each is read once,
// in the order of the file.

import type { Dominators } from "../graph/dominators.ts";
import { STRING_CLASS } from "../graph/heap-class.ts";
import { forEachInstance, type HeapGraph, shallowBytesOf } from "../graph/heap-graph.ts";
import { keepLargest } from "../graph/holders.ts";
import { NO_NODE } from "../graph/id-table.ts";
import type { Contents } from "../graph/object-reader.ts";

export interface DuplicateGroup {
  /** One of the strings or bitmaps. */
  readonly node: number;
  readonly copies: number;
  /** What keeping only one would save. */
  readonly wastedBytes: number;
}

export interface Duplicates {
  readonly wastedBytes: number;
  readonly largest: DuplicateGroup[];
}

export function duplicateStrings(dominators: Dominators, count: number): Duplicates {
  const { edges, firstEdges } = dominators.graph;
  // A string's one reference is to its characters, unless it holds them itself.
  const charactersOf = (node: number): number =>
    firstEdges[node] < firstEdges[node + 1] && edges[firstEdges[node]] >= 0 ? edges[firstEdges[node]] : node;
  return findDuplicates(dominators, STRING_CLASS, charactersOf, count);
}

/** From Android 8 the pixels are native, and not in the dump. */
export function duplicateBitmaps(
  dominators: Dominators,
  count: number,
): Duplicates & { readonly withoutPixels: number } {
  const { objects } = dominators.graph;
  let withoutPixels = 0;
  const pixelsOf = (node: number): number => {
    const pixels = objects.follow(node, "mBuffer");
    if (pixels === NO_NODE) withoutPixels++;
    return pixels;
  };
  const duplicates = findDuplicates(dominators, "android.graphics.Bitmap", pixelsOf, count);
  return { ...duplicates, withoutPixels };
}

/** Owners that share one array are not copies of each other. */
function findDuplicates(
  dominators: Dominators,
  className: string,
  contentsOf: (owner: number) => number,
  count: number,
): Duplicates {
  const { graph } = dominators;
  const owners = graph.scratch.take(NO_NODE);
  let candidates = 0;
  forEachInstance(
    graph,
    (cls) => cls.name === className || undefined,
    (node) => {
      const holder = dominators.isReachable(node) ? contentsOf(node) : NO_NODE;
      if (holder === NO_NODE) return;
      owners[holder] = node;
      candidates++;
    },
  );
  const groups = new ContentGroups(graph, candidates);
  for (let node = 0; candidates > 1 && node < graph.nodeCount; node++) {
    const contents = owners[node] === NO_NODE ? undefined : graph.objects.contentsOf(node);
    if (contents !== undefined) groups.add(node, contents);
  }
  const largest: DuplicateGroup[] = [];
  let totalBytes = 0;
  groups.forEachRepeated((holder, copies) => {
    const node = owners[holder];
    const wastedBytes =
      (copies - 1) * (shallowBytesOf(graph, holder) + (node === holder ? 0 : shallowBytesOf(graph, node)));
    totalBytes += wastedBytes;
    keepLargest(largest, { node, copies, wastedBytes }, count, (group) => group.wastedBytes);
  });
  graph.scratch.give(owners, groups.heads);
  return { wastedBytes: totalBytes, largest };
}

const enum Group {
  Low,
  High,
  Next,
  Node,
  Copies,
  Words,
}

/** A hash table in typed arrays, since a Map of millions of strings would outweigh the graph. */
class ContentGroups {
  readonly heads: Int32Array;
  private readonly groups: Int32Array;
  private end = 0;
  private readonly hash = new Int32Array(2);

  constructor(
    private readonly graph: HeapGraph,
    private readonly capacity: number,
  ) {
    this.heads = graph.scratch.take(-1);
    this.groups = new Int32Array(capacity * Group.Words);
  }

  add(node: number, contents: Contents): void {
    const { groups, heads, hash } = this;
    hash[0] = contents.length;
    hash[1] = contents.type;
    this.graph.objects.forEachPiece(contents, this.mix);
    const bucket = ((hash[0] ^ hash[1]) >>> 1) % this.capacity;
    let group = heads[bucket];
    while (group >= 0 && (groups[group + Group.Low] !== hash[0] || groups[group + Group.High] !== hash[1])) {
      group = groups[group + Group.Next];
    }
    if (group < 0) {
      group = this.end;
      this.end += Group.Words;
      groups[group + Group.Low] = hash[0];
      groups[group + Group.High] = hash[1];
      groups[group + Group.Next] = heads[bucket];
      groups[group + Group.Node] = node;
      heads[bucket] = group;
    }
    groups[group + Group.Copies]++;
  }

  forEachRepeated(visit: (node: number, copies: number) => void): void {
    const { groups } = this;
    for (let group = 0; group < this.end; group += Group.Words) {
      if (groups[group + Group.Copies] > 1) visit(groups[group + Group.Node], groups[group + Group.Copies]);
    }
  }

  /** Each half feeds the other, so that the two do not collide together. */
  private readonly mix = (view: DataView, start: number, end: number): void => {
    let low = this.hash[0];
    let high = this.hash[1];
    for (let at = start; at < end; ) {
      const isWord = at + 4 <= end;
      low = Math.imul(low ^ (isWord ? view.getInt32(at, true) : view.getUint8(at)), 0x9e3779b1);
      high = Math.imul(high + ((low << 15) | (low >>> 17)), 0x85ebca77);
      low ^= high >>> 13;
      at += isWord ? 4 : 1;
    }
    this.hash[0] = low;
    this.hash[1] = high;
  };
}
