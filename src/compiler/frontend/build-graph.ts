// Dex to SSA, by running the plan abstractly: registers hold nodes, and callees are translated in place.
import { FlowGraph } from "../../linker/flow/blocks.ts";
import { solveForward } from "../../linker/flow/forward.ts";
import type { MethodCode } from "../../linker/flow/method-code.ts";
import { writtenCount } from "../../linker/flow/registers.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { valueTypeOfKind } from "../../runtime/emit/context.ts";
import { bytesOfKind } from "../../runtime/natives.ts";
import { ValueType } from "../../wasm/code.ts";
import { type Compilation, TooComplex } from "../compilation.ts";
import { type Graph, type Node, UNKNOWN } from "../ir/graph.ts";
import { interpretedRegister, parameter } from "../ir/value-operators.ts";
import { Assembler } from "./assembler.ts";
import { registersOnEntry } from "./calls.ts";
import { translate } from "./instructions.ts";
import { planMethod } from "./plan.ts";
import { Scope } from "./scope.ts";

/** Its interpreted frames must fit the stack's guard when it deoptimises. */
const MAX_REGISTERS = 2048;
const MAX_SIZE = 12_000;

export function buildGraph(compilation: Compilation): Graph {
  const { method, loopEntry, closedWorld } = compilation;
  const asm = new Assembler(compilation.vm, compilation.premises);
  // A release build has an entry for every loop, so none needs the rest of its method.
  const plan = planMethod(compilation, method, loopEntry ?? 0, closedWorld && loopEntry !== undefined);
  if (plan.size > MAX_SIZE || plan.code.registers > MAX_REGISTERS) throw new TooComplex();
  const scope = new Scope({ compilation, asm, translate, plans: new Map(), size: 0 }, method, plan, undefined);
  scope.run(
    loopEntry === undefined ? registersOnEntry(scope, parametersOf(scope)) : interpretedRegisters(scope, loopEntry),
  );
  return asm.graph;
}

function parametersOf({ asm, method }: Scope): Node[] {
  return [...method.argumentKinds].map((kind, position) => {
    const facts = kind === "L" ? { isNonNull: position === 0 && !method.isStatic } : undefined;
    const node = asm.add(parameter(position), [], undefined, facts);
    node.type = valueTypeOfKind(kind);
    return node;
  });
}

function interpretedRegisters({ asm, code, method }: Scope, index: number): (Node | undefined)[] {
  const words = wordsOfRegisters(method, code, index);
  const references = code.referencesAt(index);
  const values = new Array<Node | undefined>(code.registers).fill(undefined);
  for (const register of new Set([...code.liveAt(index), ...references])) {
    if (words[register] === 0) continue;
    const facts = references.includes(register) ? UNKNOWN : undefined;
    const node = asm.add(interpretedRegister(4 * (code.registers - register)), [], undefined, facts);
    node.type = words[register] === 2 ? ValueType.I64 : ValueType.I32;
    values[register] = node;
  }
  return values;
}

/** The width of the value that starts in each register. Any one path will do: they agree on all that is still read. */
function wordsOfRegisters(
  method: RuntimeMethod,
  { item, instructions, registers, ins }: MethodCode,
  index: number,
): Uint8Array {
  const write = (words: Uint8Array, register: number, count: number): void => {
    if (count > 0) words[register] = count;
    if (count === 2) words[register + 1] = 0;
  };
  const entry = new Uint8Array(registers);
  let next = registers - ins;
  for (const kind of method.argumentKinds) {
    write(entry, next, bytesOfKind(kind) / 4);
    next += bytesOfKind(kind) / 4;
  }
  const graph = new FlowGraph(item, instructions);
  const step = (words: Uint8Array, i: number): void => write(words, instructions[i].a, writtenCount(instructions[i]));
  return solveForward(graph, entry, { step, merge: () => false })[graph.blockAt(index).index]!;
}
