// Writes a graph as V8's .heapsnapshot, which the Memory panel of Chrome's DevTools opens. Its first node is a
// made-up root, so each of our nodes comes one later.

import type { ByteSink } from "../../formats/byte-source.ts";
import { STRING_CLASS } from "../graph/heap-class.ts";
import { classOf, forEachInstance, type HeapGraph, labelOf, shallowBytesOf, targetOf } from "../graph/heap-graph.ts";
import { NO_NODE } from "../graph/id-table.ts";

const NODE_FIELDS = ["type", "name", "id", "self_size", "edge_count", "trace_node_id", "detachedness"];
/** Readers rely on V8's order. */
const NODE_TYPES = "hidden,array,string,object,code,closure,regexp,number,native,synthetic".split(",");
const EDGE_TYPES = "context,element,property,internal,hidden,shortcut,weak".split(",");
const MAX_STRING_LENGTH = 256;
const FLUSH_LENGTH = 1 << 16;

export function writeHeapSnapshot(graph: HeapGraph, sink: ByteSink): void {
  const { nodeCount, edges, firstEdges, objects } = graph;
  const encoder = new TextEncoder();
  let pending = "";
  const write = (text: string): void => {
    pending += text;
    if (pending.length < FLUSH_LENGTH) return;
    sink(encoder.encode(pending));
    pending = "";
  };
  const isString = ({ name }: { name: string }): true | undefined => name === STRING_CLASS || undefined;
  // The texts of strings open the table of names, in the order of their nodes, so they need not be kept.
  let textCount = 0;
  forEachInstance(graph, isString, () => textCount++);
  const names = new Map<string, number>();
  const nameOf = (name: string): number => names.get(name) ?? names.set(name, textCount + names.size).get(name)!;
  const countEdges = (start: number, end: number): number => {
    let count = 0;
    for (let edge = start; edge < end; edge++) if (edges[edge] !== NO_NODE) count++;
    return count;
  };
  const roots = [...new Set(graph.roots.map(({ node }) => node))];
  const placeOf = (node: number): number => (node + 1) * NODE_FIELDS.length;
  const [stringType, objectType, syntheticType] = ["string", "object", "synthetic"].map((type) =>
    NODE_TYPES.indexOf(type),
  );
  const [element, property, weak] = ["element", "property", "weak"].map((type) => EDGE_TYPES.indexOf(type));

  const meta = {
    node_fields: NODE_FIELDS,
    node_types: [NODE_TYPES, "string", "number", "number", "number", "number", "number"],
    edge_fields: ["type", "name_or_index", "to_node"],
    edge_types: [EDGE_TYPES, "string_or_number", "node"],
    trace_function_info_fields: ["function_id", "name", "script_name", "script_id", "line", "column"],
    trace_node_fields: ["id", "function_info_index", "count", "size", "children"],
    sample_fields: ["timestamp_us", "last_assigned_id"],
    location_fields: ["object_index", "script_id", "line", "column"],
  };
  const counts = {
    node_count: nodeCount + 1,
    edge_count: roots.length + countEdges(0, edges.length),
    trace_function_count: 0,
  };
  write(
    `{"snapshot":${JSON.stringify({ meta, ...counts })},\n"nodes":[${syntheticType},${nameOf("")},1,0,${roots.length},0,0\n`,
  );
  for (let node = 0, text = 0; node < nodeCount; node++) {
    const typeAndName = isString(classOf(graph, node))
      ? `${stringType},${text++}`
      : `${objectType},${nameOf(labelOf(graph, node))}`;
    write(
      `,${typeAndName},${2 * node + 3},${shallowBytesOf(graph, node)},${countEdges(firstEdges[node], firstEdges[node + 1])},0,0\n`,
    );
  }
  write('],\n"edges":[');
  for (const [index, root] of roots.entries())
    write(`${index === 0 ? "" : ","}${element},${index + 1},${placeOf(root)}\n`);
  for (let node = 0; node < nodeCount; node++) {
    objects.forEachEdge(node, (edge, name) => {
      if (edge === NO_NODE) return true;
      const typeAndName =
        typeof name === "number" ? `${element},${name}` : `${edge < 0 ? weak : property},${nameOf(name)}`;
      write(`,${typeAndName},${placeOf(targetOf(edge))}\n`);
      return true;
    });
  }
  write('],\n"trace_function_infos":[],\n"trace_tree":[],\n"samples":[],\n"locations":[],\n"strings":[');
  forEachInstance(graph, isString, (node) =>
    write(`${JSON.stringify(objects.textOf(node, MAX_STRING_LENGTH) ?? "(long string)")},\n`),
  );
  sink(encoder.encode(`${pending}${JSON.stringify([...names.keys()]).slice(1)}}\n`));
}
