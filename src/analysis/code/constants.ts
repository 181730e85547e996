// Finds, for each call in a method, the expression that every path computes for each argument.
import type { CodeItem } from "../../formats/dex/code-item.ts";
import type { ArrayData, Instruction } from "../../formats/dex/instructions.ts";
import type { FieldId, MethodId } from "../../formats/dex/records.ts";
import { FlowGraph } from "../../linker/flow/blocks.ts";
import { type ForwardAnalysis, solveForward } from "../../linker/flow/forward.ts";
import { operandRegister, writtenCount } from "../../linker/flow/registers.ts";

export type Expression =
  | { readonly kind: "unknown"; readonly reason: string }
  /** A number of any type, or null: the instruction does not say which. */
  | { readonly kind: "bits"; readonly bits: bigint }
  | { readonly kind: "string" | "class"; readonly text: string }
  | { readonly kind: "static"; readonly field: FieldId }
  /** `operands`: those of the instruction. */
  | { readonly kind: "arithmetic"; readonly operation: string; readonly operands: readonly Expression[] }
  /** `operands`: the array and the index. */
  | { readonly kind: "element"; readonly operands: readonly Expression[] }
  /** `operands`: the length. */
  | { readonly kind: "array"; readonly type: string; readonly operands: readonly Expression[] }
  /** `operands`: the array as it was, an index and a value. */
  | { readonly kind: "stored"; readonly operands: readonly Expression[] }
  /** `operands`: the array as it was. */
  | { readonly kind: "filled"; readonly data: ArrayData; readonly operands: readonly Expression[] }
  /** `operands`: the receiver, unless the method is static or a constructor, then the arguments. */
  | { readonly kind: "call"; readonly method: MethodId; readonly pc: number; readonly operands: readonly Expression[] }
  | { readonly kind: "unconstructed"; readonly type: string };

export interface ConstantRules {
  /** Whether a call's result may stand in an expression. `mutates` if it may change an array that it is given. */
  callKind(method: MethodId): "pure" | "mutates" | undefined;
  staticField(field: FieldId): Expression;
  describe(method: MethodId): string;
}

export const unknown = (reason: string): Expression => ({ kind: "unknown", reason });

const INTEGER_ARITHMETIC =
  /^((add|r?sub|mul|and|or|xor|u?shr|shl|neg|not)-(int|long)|int-to-(byte|char|short|long)|long-to-int)$/;

// The first expressions of every table. A register holds the index of one.
const PARAMETER = 0;
const VARIES = 1;
/** May be any array that this method has built. */
const ALIASED = 2;

/** For each reachable instruction that `isWanted`, its operands as the "call" expression describes them. */
export function operandsOfCalls(
  code: CodeItem,
  instructions: readonly Instruction[],
  rules: ConstantRules,
  isWanted: (instruction: Instruction) => boolean,
): Map<Instruction, Expression[]> {
  const graph = new FlowGraph(code, instructions);
  const analysis = new Constants(code, instructions, rules);
  // The extra register holds the last call's result.
  const states = solveForward(graph, new Int32Array(code.registers + 1).fill(PARAMETER), analysis);
  const found = new Map<Instruction, Expression[]>();
  for (const { index, start, end } of graph.blocks) {
    const state = states[index];
    for (let i = start; state && i < end; i++) {
      const instruction = instructions[i];
      if (isWanted(instruction)) found.set(instruction, analysis.operandsOf(state, instruction));
      analysis.step(state, i);
    }
  }
  return found;
}

class Constants implements ForwardAnalysis<Int32Array> {
  private readonly table: Expression[] = [
    unknown("it is a parameter of the caller"),
    unknown("it depends on the path taken"),
    unknown("it is an array or object that other code may have changed"),
  ];
  private readonly ids = new Map<string, number>();

  constructor(
    private readonly code: CodeItem,
    private readonly instructions: readonly Instruction[],
    private readonly rules: ConstantRules,
  ) {}

  merge(state: Int32Array, incoming: Int32Array): boolean {
    let changed = false;
    for (let register = 0; register < state.length; register++) {
      const [known, other] = [state[register], incoming[register]];
      const merged = known === other ? known : this.isMutable(known) || this.isMutable(other) ? ALIASED : VARIES;
      changed ||= merged !== known;
      state[register] = merged;
    }
    return changed;
  }

  step(state: Int32Array, index: number): void {
    const instruction = this.instructions[index];
    const { operation, a, b, c, spec } = instruction;
    if (spec.writes) state.fill(this.valueOf(state, instruction), a, a + writtenCount(instruction));
    else if (operation === "filled-new-array") state[this.code.registers] = this.listed(state, instruction);
    else if (operation.startsWith("invoke")) this.call(state, instruction);
    else if (operation === "fill-array-data") {
      this.update(state, state[a], this.node({ kind: "filled", data: instruction.arrayData! }, [state[a]], index));
    } else if (operation.startsWith("aput")) {
      const value = state[a];
      this.update(state, state[b], this.node({ kind: "stored" }, [state[b], state[c], value]));
      if (value !== ALIASED) this.escape(state, value);
    } else if (operation === "iput-object" || operation === "sput-object") this.escape(state, state[a]);
    if (operation.startsWith("iput")) this.escape(state, state[b]);
  }

  operandsOf(state: Int32Array, instruction: Instruction): Expression[] {
    return this.operandIds(state, instruction).map((id) => this.table[id]);
  }

  private valueOf(state: Int32Array, instruction: Instruction): number {
    const { dex } = this.code;
    const { operation, b, c, index, literal, literalHigh, pc, spec } = instruction;
    if (operation.startsWith("move-result")) return state[this.code.registers];
    if (operation.startsWith("move") && b >= 0) return state[b];
    if (operation.startsWith("sget"))
      return this.intern(`static ${index}`, () => this.rules.staticField(dex.field(index)));
    if (operation.startsWith("aget")) {
      const element = this.node({ kind: "element" }, [state[b], state[c]]);
      // An inner array can be changed through the element.
      if (operation === "aget-object" && this.isNested(state[b])) this.escape(state, state[b]);
      return element;
    }
    if (operation.startsWith("iget")) return this.unknownId(`it is read from the field ${dex.field(index).name}`);
    if (INTEGER_ARITHMETIC.test(operation)) {
      const operands = spec.reads.map((_, position) => state[operandRegister(instruction, position)]);
      const hasLiteral = spec.format === "22b" || spec.format === "22s";
      return this.node(
        { kind: "arithmetic", operation },
        hasLiteral ? [...operands, this.bits(literal)] : operands,
        operation,
      );
    }
    switch (operation) {
      case "const":
        return this.bits(literal);
      case "const-wide":
        return this.bits((BigInt(literalHigh) << 32n) | BigInt(literal >>> 0));
      case "const-string":
        return this.intern(`string ${index}`, () => ({ kind: "string", text: dex.string(index) }));
      case "const-class":
        return this.intern(`class ${index}`, () => ({ kind: "class", text: dex.type(index) }));
      case "new-array":
        return this.node({ kind: "array", type: dex.type(index) }, [state[b]], pc);
      case "new-instance":
        return this.intern(`new ${pc}`, () => ({ kind: "unconstructed", type: dex.type(index) }));
      default:
        return this.unknownId(`it is computed by ${operation}`);
    }
  }

  private listed(state: Int32Array, { args, index, pc }: Instruction): number {
    let array = this.node({ kind: "array", type: this.code.dex.type(index) }, [this.bits(args.length)], pc);
    for (const [i, register] of args.entries())
      array = this.node({ kind: "stored" }, [array, this.bits(i), state[register]]);
    for (const register of args) if (state[register] !== ALIASED) this.escape(state, state[register]);
    return array;
  }

  private call(state: Int32Array, instruction: Instruction): void {
    const { args, pc, spec, index } = instruction;
    const method = spec.pool === "method" ? this.code.dex.method(index) : undefined;
    const kind = method && this.rules.callKind(method);
    const isConstructor = method?.name === "<init>";
    const operands = kind || isConstructor ? this.operandIds(state, instruction) : undefined;
    const result = operands
      ? this.node({ kind: "call", method, pc }, operands, pc)
      : this.unknownId(`it is the result of ${method ? this.rules.describe(method) : "a dynamic call"}`);
    const receiver = this.table[state[args[0]]];
    if (isConstructor && receiver?.kind === "unconstructed") {
      // R8 calls an ancestor's constructor in place of one that it has removed.
      this.replace(state, state[args[0]], receiver.type === method.owner ? result : ALIASED);
    }
    if (kind !== "pure") for (const register of args.slice(Number(isConstructor))) this.escape(state, state[register]);
    state[this.code.registers] = result;
  }

  private operandIds(state: Int32Array, { args, operation, index }: Instruction): number[] {
    const { name, proto } = this.code.dex.method(index);
    const hasReceiver = operation !== "invoke-static";
    const ids = hasReceiver && name !== "<init>" ? [state[args[0]]] : [];
    let next = Number(hasReceiver);
    for (const type of proto.parameters) {
      ids.push(state[args[next]] ?? VARIES);
      next += type === "J" || type === "D" ? 2 : 1;
    }
    return ids;
  }

  /** Every register that held the array now holds it as it has become. */
  private update(state: Int32Array, array: number, updated: number): void {
    if (array === ALIASED) this.escape(state, array);
    else if (this.table[array].kind !== "unknown")
      this.replace(state, array, this.isMutable(updated) ? updated : ALIASED);
  }

  private escape(state: Int32Array, id: number): void {
    if (id !== ALIASED) return this.isMutable(id) ? this.replace(state, id, ALIASED) : undefined;
    for (let register = 0; register < state.length; register++) {
      if (this.isMutable(state[register])) state[register] = ALIASED;
    }
  }

  private replace(state: Int32Array, from: number, to: number): void {
    for (let at = state.indexOf(from); at >= 0; at = state.indexOf(from, at + 1)) state[at] = to;
  }

  private isMutable(id: number): boolean {
    const expression = this.table[id];
    if (expression?.kind !== "call") return id === ALIASED || /^(array|stored|filled)$/.test(expression?.kind);
    const { name, owner, proto } = expression.method;
    const type = name === "<init>" ? owner : proto.returnType;
    return type.length > 1 && type !== "Ljava/lang/String;";
  }

  private isNested(id: number): boolean {
    let array = this.table[id];
    while (array.kind === "stored" || array.kind === "filled") array = array.operands[0];
    return array.kind === "array" && array.type !== "[Ljava/lang/String;";
  }

  /** An expression with an unknown operand is that operand. `identity` tells apart what the operands do not. */
  private node(fields: Record<string, unknown>, operandIds: readonly number[], identity: string | number = ""): number {
    const blocking = operandIds.find((id) => this.table[id]?.kind === "unknown");
    if (blocking !== undefined) return blocking;
    const operands = operandIds.map((id) => this.table[id] ?? this.table[VARIES]);
    return this.intern(
      `${fields.kind} ${identity} ${operandIds}`,
      () => ({ ...fields, operands }) as unknown as Expression,
    );
  }

  private bits(value: number | bigint): number {
    return this.intern(`bits ${value}`, () => ({ kind: "bits", bits: BigInt(value) }));
  }

  private unknownId(reason: string): number {
    return this.intern(reason, () => unknown(reason));
  }

  private intern(key: string, create: () => Expression): number {
    if (!this.ids.has(key)) this.ids.set(key, this.table.push(create()) - 1);
    return this.ids.get(key)!;
  }
}
