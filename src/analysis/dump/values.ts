import { type FieldValue, ValueType } from "../../formats/hprof/tags.ts";
import { STRING_CLASS } from "../graph/heap-class.ts";
import { classOf, type HeapGraph } from "../graph/heap-graph.ts";

const MAX_VALUES = 16;
const MAX_TEXT_LENGTH = 120;

function show(value: FieldValue | undefined, type: ValueType): string {
  if (type === ValueType.Boolean) return String(value !== 0);
  return type === ValueType.Char ? JSON.stringify(String.fromCharCode(Number(value))) : String(value);
}

function quotedText({ objects }: HeapGraph, node: number): string {
  const text = objects.textOf(node, MAX_TEXT_LENGTH + 1);
  if (text === undefined) return "";
  return JSON.stringify(text.slice(0, MAX_TEXT_LENGTH)) + (text.length > MAX_TEXT_LENGTH ? "…" : "");
}

/** A string's text, an array's first elements, or an object's first numbers and strings. This is personal data. */
export function describeValues(graph: HeapGraph, node: number): string {
  const { objects } = graph;
  const cls = classOf(graph, node);
  if (cls.name === STRING_CLASS || cls.name === "char[]") return quotedText(graph, node);
  if (cls.isArray) {
    const contents = objects.contentsOf(node);
    if (contents === undefined) return `length ${objects.lengthOf(node)}`;
    const first = objects.elementsOf(contents, MAX_VALUES).map((value) => show(value, contents.type));
    return `length ${contents.length}: ${first.join(", ")}${contents.length > MAX_VALUES ? ", …" : ""}`;
  }
  if (graph.classesByNode.has(node)) return "";
  const fields = cls.fields.filter(({ name }) => !name.startsWith("shadow$")).slice(0, 4 * MAX_VALUES);
  const values = fields.flatMap((field) => {
    if (field.type !== ValueType.Object) return `${field.name} = ${show(objects.valueOf(node, field), field.type)}`;
    const target = objects.follow(node, field.name);
    return target >= 0 && classOf(graph, target).name === STRING_CLASS
      ? `${field.name} = ${quotedText(graph, target)}`
      : [];
  });
  return values.slice(0, MAX_VALUES).join(", ");
}
