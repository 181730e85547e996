// A small Lisp whose numbers, pairs, closures and environments all live on a dexheap heap.
//
//   node lisp.js queens.lisp [COLLECTOR]
import { readFileSync } from "node:fs";
import { ManagedHeap } from "dexheap/heap";

const [path, collector = "generational"] = process.argv.slice(2);
const heap = new ManagedHeap({ collector, limitBytes: 256 * 1024 });

const Num = heap.defineLayout("Number", { value: "f64" });
const Pair = heap.defineLayout("Pair", { head: "ref", tail: "ref" });
const Closure = heap.defineLayout("Closure", { lambda: "i32", environment: "ref" });
const Binding = heap.defineLayout("Binding", { symbol: "i32", value: "ref", outer: "ref" });

/** Code stays in JavaScript: the heap refers to symbols and lambdas by number. */
const ids = new Map();
const interned = [];
function idOf(item) {
  if (!ids.has(item)) ids.set(item, interned.push(item) - 1);
  return ids.get(item);
}

const number = (value) => heap.allocate(Num, { value });
const numberIn = (handle) => handle.as(Num).get("value");
/** The empty list, which is null, is false. */
const truth = (holds) => (holds ? number(1) : null);

const PRIMITIVES = new Map([
  ["+", (a, b) => number(numberIn(a) + numberIn(b))],
  ["-", (a, b) => number(numberIn(a) - numberIn(b))],
  ["*", (a, b) => number(numberIn(a) * numberIn(b))],
  ["<", (a, b) => truth(numberIn(a) < numberIn(b))],
  ["=", (a, b) => truth(numberIn(a) === numberIn(b))],
  ["cons", (head, tail) => heap.allocate(Pair, { head, tail })],
  ["car", (pair) => pair.as(Pair).get("head")],
  ["cdr", (pair) => pair.as(Pair).get("tail")],
  ["print", (value) => console.log(show(value)) ?? null],
]);

function show(value) {
  if (value?.is(Num)) return String(numberIn(value));
  if (value?.is(Closure)) return "#<closure>";
  const items = [];
  for (let rest = value; rest?.is(Pair); rest = rest.get("tail")) items.push(show(rest.get("head")));
  return `(${items.join(" ")})`;
}

function lookUp(name, environment) {
  for (let binding = environment; binding !== null; binding = binding.get("outer")) {
    if (binding.get("symbol") === idOf(name)) return binding.get("value");
  }
  throw new Error(`${name} is not defined`);
}

/** The closure is stored in the binding that it captures: a cycle, which plain counting cannot free. */
function bindRecursively(name, expression, outer) {
  const binding = heap.allocate(Binding, { symbol: idOf(name), outer });
  binding.set("value", evaluate(expression, binding));
  return binding;
}

/** Each call has a scope, so the handles to its temporaries are released when it returns. */
function evaluate(expression, environment) {
  return heap.scope(() => {
    if (typeof expression === "number") return number(expression);
    if (typeof expression === "string") return lookUp(expression, environment);
    if (expression.length === 0) return null;
    const [first, ...rest] = expression;
    if (first === "if") return evaluate(evaluate(rest[0], environment) ? rest[1] : rest[2], environment);
    if (first === "lambda") return heap.allocate(Closure, { lambda: idOf(expression), environment });
    if (first === "letrec") return evaluate(rest[2], bindRecursively(rest[0], rest[1], environment));
    const values = rest.map((operand) => evaluate(operand, environment));
    return PRIMITIVES.has(first) ? PRIMITIVES.get(first)(...values) : apply(evaluate(first, environment), values);
  });
}

function apply(callee, values) {
  const [, parameters, body] = interned[callee.as(Closure).get("lambda")];
  const bind = (outer, name, index) => heap.allocate(Binding, { symbol: idOf(name), value: values[index], outer });
  return evaluate(body, parameters.reduce(bind, callee.get("environment")));
}

function parse(source) {
  const lists = [[]];
  for (const token of source.replace(/;.*/g, "").match(/[()]|[^\s()]+/g) ?? []) {
    if (token === "(") lists.push([]);
    else if (token === ")") lists.at(-2).push(lists.pop());
    else lists.at(-1).push(Number.isNaN(Number(token)) ? token : Number(token));
  }
  if (lists.length > 1) throw new Error("A list is not closed");
  return lists[0];
}

let globals = null;
for (const form of parse(readFileSync(path, "utf8"))) {
  if (form[0] === "define") globals = bindRecursively(form[1], form[2], globals);
  else evaluate(form, globals)?.release();
}
const { collections, allocatedBytes, copiedBytes } = heap.statistics;
console.error(
  `${collector}: ${allocatedBytes} bytes allocated, ${collections} collections, ${copiedBytes} bytes copied`,
);
