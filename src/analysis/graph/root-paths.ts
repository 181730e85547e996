import { classOf, type GraphRoot, type HeapGraph, labelOf } from "./heap-graph.ts";
import { NO_NODE } from "./id-table.ts";
import type { EdgeName } from "./object-reader.ts";

/** Starts a path from anything but a class. */
export const ROOT_PREFIX = "root: ";
const UNSEEN = -2;
/** A longer path is shown by its two ends. */
const MAX_STEPS = 40;
const MAX_THREAD_NAME_LENGTH = 80;

/** The shortest strong path from a root to every object, found by one breadth-first search. */
export class RootPaths {
  /** The object before each on its path; -1 for a root. */
  readonly previous: Int32Array;
  private readonly rootsByNode = new Map<number, GraphRoot>();

  /** @param roots All of them, unless only paths from some are wanted. */
  constructor(
    readonly graph: HeapGraph,
    roots: readonly GraphRoot[] = graph.roots,
  ) {
    const { edges, firstEdges, scratch } = graph;
    const previous = scratch.take(UNSEEN);
    const queue = scratch.take();
    let tail = 0;
    for (const root of roots) {
      if (previous[root.node] !== UNSEEN) continue;
      previous[root.node] = NO_NODE;
      queue[tail++] = root.node;
      this.rootsByNode.set(root.node, root);
    }
    for (let head = 0; head < tail; head++) {
      const node = queue[head];
      for (let edge = firstEdges[node], end = firstEdges[node + 1]; edge < end; edge++) {
        const target = edges[edge];
        if (target < 0 || previous[target] !== UNSEEN) continue;
        previous[target] = node;
        queue[tail++] = target;
      }
    }
    scratch.give(queue);
    this.previous = previous;
  }

  /**
   * From the root to the object, one line a step: "static com.example.Cache.photos", "java.lang.Object[3]",
   * "com.example.Photo". Empty if the object is unreachable.
   */
  to(node: number): string[] {
    const { previous } = this;
    if (previous[node] === UNSEEN) return [];
    // Only the ends are kept, so a path of millions of steps takes no memory.
    const half = MAX_STEPS / 2;
    const nearEnd: number[] = [];
    const nearRoot = new Int32Array(half);
    let length = 0;
    for (let step = node; step !== NO_NODE; step = previous[step], length++) {
      if (length < half) nearEnd.push(step);
      else nearRoot[length % half] = step;
    }
    const rest = Math.min(half, length - nearEnd.length);
    const start = Array.from({ length: rest }, (_, index) => nearRoot[(length - 1 - index) % half]);
    const nodes = [...start, ...nearEnd.reverse()];
    const lines = nodes.map((step, index) => this.describeStep(step, nodes[index + 1]));
    if (length > nodes.length) lines[half - 1] = `… ${length - nodes.length + 1} more objects …`;
    return [...this.describeRoot(nodes[0]), ...lines];
  }

  /** One line, or none for a class, whose static field says it all. */
  describeRoot(node: number): string[] {
    const { kind, thread, frame } = this.rootsByNode.get(node)!;
    const { objects } = this.graph;
    if (this.graph.classesByNode.has(node)) return [];
    const name = objects.textOf(objects.follow(kind === "thread" ? node : thread, "name"), MAX_THREAD_NAME_LENGTH);
    const owner = name === undefined ? "" : `${kind === "thread" ? "" : " of thread"} "${name}"`;
    return [`${ROOT_PREFIX}${kind}${owner}${frame === undefined ? "" : ` in ${frame}`}`];
  }

  /** How `node` holds `next`. */
  private describeStep(node: number, next: number | undefined): string {
    const name = next === undefined ? undefined : this.edgeName(node, next);
    return name === undefined ? labelOf(this.graph, node) : describeEdge(this.graph, node, name);
  }

  /** The first field or element of `node` that holds `next`. */
  edgeName(node: number, next: number): EdgeName | undefined {
    let name: EdgeName | undefined;
    this.graph.objects.forEachEdge(node, (edge, edgeName) => {
      if (edge === next) name = edgeName;
      return edge !== next;
    });
    return name;
  }
}

export function describeEdge(graph: HeapGraph, node: number, name: EdgeName): string {
  const described = graph.classesByNode.get(node);
  if (described !== undefined) return `static ${described.name}.${name}`;
  const className = classOf(graph, node).name;
  return typeof name === "number" ? `${className.replace(/\[\]$/, "")}[${name}]` : `${className}.${name}`;
}
