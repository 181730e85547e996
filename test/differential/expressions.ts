// Each expression has exactly the type that was asked for, and is parenthesised so that it fits anywhere.
// Those that can throw mostly do so only once `phase` has risen, which is after they have been compiled.
import type { Choices, Weighted } from "./choices.ts";
import {
  ARRAY_LENGTH,
  COMMON_TYPES,
  canAfford,
  charge,
  isInteger,
  NODE_CLASSES,
  NUMBERS,
  type Scope,
  type Type,
} from "./scope.ts";

const EDGE_INTS = [
  0,
  1,
  -1,
  2,
  7,
  8,
  -8,
  -9,
  31,
  32,
  33,
  63,
  64,
  127,
  128,
  -128,
  -129,
  255,
  32767,
  -32768,
  65535,
  65536,
  2 ** 31 - 1,
  -(2 ** 31),
];
const EDGE_LONGS = [
  "Long.MIN_VALUE",
  "Long.MAX_VALUE",
  "0x80000000L",
  "0xffffffffL",
  "0x100000000L",
  "0x20000000000001L",
  "0x7ff0000000000000L",
  "0x9e3779b97f4a7c15L",
];
const EDGE_REALS = [
  "0.0",
  "-0.0",
  "1.0",
  "-1.0",
  "0.5",
  "2.5",
  "0.1",
  "16777217.0",
  "2147483648.0",
  "-2147483649.0",
  "9.3e18",
  "1e-30",
];
const NAMED_REALS = ["NaN", "POSITIVE_INFINITY", "NEGATIVE_INFINITY", "MIN_VALUE", "MAX_VALUE"];
const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];

/** Library methods that a compiler may expand in line, with `$type` for each argument. */
const LIBRARY_CALLS: Partial<Record<Type, string[]>> = {
  int: [
    ...[
      "Math.abs($int)",
      "Math.min($int, $int)",
      "Math.max($int, $int)",
      "Math.round($float)",
      "Long.compare($long, $long)",
    ],
    ...["Integer.bitCount($int)", "Integer.numberOfLeadingZeros($int)", "Integer.rotateLeft($int, $int)"],
    ...["Long.numberOfTrailingZeros($long)", "Float.floatToIntBits($float)", "Double.compare($double, $double)"],
    ...["Integer.valueOf($int).intValue()", "String.valueOf($long).hashCode()"],
  ],
  long: [
    "Math.abs($long)",
    "Math.min($long, $long)",
    "Long.rotateRight($long, $int)",
    "Double.doubleToLongBits($double)",
  ],
  float: ["Math.abs($float)", "Math.min($float, $float)", "Math.max($float, $float)", "Float.intBitsToFloat($int)"],
  double: [
    "Math.sqrt($double)",
    "Math.floor($double)",
    "Math.ceil($double)",
    "Math.rint($double)",
    "Math.max($double, $double)",
  ],
};

export class Expressions {
  constructor(private readonly choices: Choices) {}

  of(type: Type, scope: Scope, depth: number): string {
    charge(scope, 1);
    if (depth <= 0) return this.leaf(type, scope);
    const operand = (operandType: Type): string => this.of(operandType, scope, depth - this.choices.between(1, 2));
    const shared: Weighted<string>[] = [
      [2, () => this.leaf(type, scope)],
      [3, () => this.location(type, scope, depth - 1)],
      [1, () => `(${operand("boolean")} ? ${operand(type)} : ${operand(type)})`],
      [1, () => `(${this.update(type, scope, depth - 1)})`],
      [4, () => this.call(type, scope, depth - 1)],
      [2, () => this.choices.pickIfAny(LIBRARY_CALLS[type] ?? [])?.replace(/\$(\w+)/g, (_, each) => operand(each))],
    ];
    if (type === "Node") return this.choices.weighted([...shared, ...this.nodes(operand)]);
    if (type === "boolean") return this.choices.weighted([...shared, ...this.conditions(operand)]);
    return this.choices.weighted([...shared, ...this.arithmetic(type, operand)]);
  }

  literal(type: Type): string {
    const { choices } = this;
    const int = (): number => (choices.oneIn(2) ? choices.pick(EDGE_INTS) : choices.between(-1000, 100_000));
    switch (type) {
      case "Node":
        return `Nodes[${choices.between(0, ARRAY_LENGTH - 1)}]`;
      case "boolean":
        return String(choices.oneIn(2));
      case "long":
        return choices.oneIn(2) ? choices.pick(EDGE_LONGS) : `(${int()}L)`;
      case "float":
      case "double":
        if (choices.oneIn(12)) return `${type === "float" ? "Float" : "Double"}.${choices.pick(NAMED_REALS)}`;
        return `(${choices.oneIn(2) ? choices.pick(EDGE_REALS) : int() / 16}${type[0]})`;
      default:
        return `((${type}) ${int()})`;
    }
  }

  /** An assignment, a compound assignment or an increment; not parenthesised, since it may be a statement. */
  update(type: Type, scope: Scope, depth: number): string {
    const { choices } = this;
    const local = choices.pickIfAny(scope.variables.filter((variable) => variable.type === type && variable.writable));
    // The shared nodes stay as the phase set them, so that call sites see the classes that it chose.
    const stored = (): string =>
      type === "Node" ? `${this.of("Node", scope, depth - 1)}.NodeField` : this.location(type, scope, depth);
    const target = local !== undefined && !choices.oneIn(3) ? local.name : stored();
    if (type === "Node" || choices.oneIn(3)) return `${target} = ${this.of(type, scope, depth)}`;
    if (type === "boolean") return `${target} ${choices.pick(["&", "|", "^"])}= ${this.of(type, scope, depth)}`;
    if (choices.oneIn(4)) return choices.pick([`${target}++`, `${target}--`, `++${target}`, `--${target}`]);
    if (!isInteger(type) || choices.oneIn(2)) {
      return `${target} ${choices.pick(["+", "-", "*"])}= ${this.of(choices.oneIn(4) ? choices.pick(NUMBERS) : type, scope, depth)}`;
    }
    return `${target} ${choices.pick(["^", "|", "<<", ">>", ">>>"])}= ${this.of(choices.pick(["int", "long"]), scope, depth)}`;
  }

  /** Undefined if no method of that type is cheap enough. */
  call(type: Type, scope: Scope, depth: number): string | undefined {
    const callee = this.choices.pickIfAny(
      scope.callees.filter(({ result, cost }) => result === type && canAfford(scope, cost)),
    );
    if (callee === undefined) return undefined;
    charge(scope, callee.cost);
    const invocation = `${callee.name}(${callee.parameters.map((each) => this.of(each, scope, depth)).join(", ")})`;
    if (callee.kind === "static") return invocation;
    const receiver = this.of("Node", scope, depth);
    return `${callee.kind === "interface" ? `((Visitor) ${receiver})` : receiver}.${invocation}`;
  }

  private leaf(type: Type, scope: Scope): string {
    const variable = this.choices.pickIfAny(scope.variables.filter((each) => each.type === type));
    return this.choices.weighted([
      [7, () => variable?.name],
      [2, () => this.literal(type)],
      [1, () => (type === "Node" ? `Nodes[tick & ${ARRAY_LENGTH - 1}]` : `${type}Static`)],
    ]);
  }

  /** A field or an array element. */
  private location(type: Type, scope: Scope, depth: number): string {
    return this.choices.weighted([
      [1, () => (type === "Node" ? undefined : `${type}Static`)],
      [3, () => `${this.of("Node", scope, depth - 1)}.${type}Field`],
      [4, () => `${type}s[${this.index(scope, depth - 1)}]`],
      [1, () => (type === "int" ? `grid[${this.index(scope, 0)}][${this.index(scope, 0)}]` : undefined)],
    ]);
  }

  private index(scope: Scope, depth: number): string {
    const counter = this.choices.pickIfAny(scope.variables.filter(({ name }) => name.startsWith("at")));
    const masked = (): string => `${this.of("int", scope, depth)} & ${ARRAY_LENGTH - 1}`;
    return this.choices.weighted([
      [16, masked],
      [16, () => counter?.name],
      [1, () => `(${masked()}) ${this.choices.pick(["+", "-"])} phase / 3`],
    ]);
  }

  private arithmetic(type: Type, operand: (type: Type) => string): Weighted<string>[] {
    const { choices } = this;
    const integer = isInteger(type);
    const exact = (text: string): string =>
      ["byte", "short", "char"].includes(type) ? `((${type}) (${text}))` : `(${text})`;
    const right = (): string => (choices.oneIn(3) ? this.literal(type) : operand(type));
    const divisor = (): string =>
      !integer || choices.oneIn(12)
        ? right()
        : choices.oneIn(2)
          ? `(${right()} | 1)`
          : String(choices.pick([2, 3, 4, 7, 10, 16, -1, -8, 1000003]));
    return [
      [8, () => exact(`${operand(type)} ${choices.pick(["+", "+", "-", "*"])} ${right()}`)],
      [3, () => exact(`${operand(type)} ${choices.pick(["/", "%"])} ${divisor()}`)],
      [1, () => exact(`${this.literal(type)} - ${operand(type)}`)],
      [1, () => exact(`${integer && choices.oneIn(2) ? "~" : "-"}${operand(type)}`)],
      [4, () => `((${type}) ${operand(choices.pick(NUMBERS))})`],
      [4, () => (integer ? exact(`${operand(type)} ${choices.pick(["&", "|", "^", "^"])} ${right()}`) : undefined)],
      [
        3,
        () =>
          integer
            ? exact(
                `${operand(type)} ${choices.pick(["<<", ">>", ">>>"])} ${choices.oneIn(2) ? choices.between(0, 70) : operand("int")}`,
              )
            : undefined,
      ],
    ];
  }

  private conditions(operand: (type: Type) => string): Weighted<string>[] {
    const { choices } = this;
    const comparison = (type: Type): string => {
      const operator = choices.pick(type === "Node" || type === "boolean" ? ["==", "!="] : COMPARISONS);
      const zero = type === "Node" ? "null" : type === "boolean" ? "false" : "0";
      return `(${operand(type)} ${operator} ${choices.oneIn(4) ? zero : operand(type)})`;
    };
    return [
      [10, () => comparison(choices.pick(COMMON_TYPES))],
      [3, () => `((${operand("int")} & ${choices.pick([1, 3, 15])}) == 0)`],
      [3, () => `(${operand("boolean")} ${choices.pick(["&&", "||", "^"])} ${operand("boolean")})`],
      [1, () => `(!${operand("boolean")})`],
      [2, () => `(${operand("Node")} instanceof ${choices.pick([...NODE_CLASSES.slice(0, -1), "Marker"])})`],
      [3, () => `(phase ${choices.pick([">=", "<", "=="])} ${choices.between(1, 3)})`],
    ];
  }

  private nodes(operand: (type: Type) => string): Weighted<string>[] {
    return [
      [4, () => `((Node) new ${this.choices.pick(["First", "First", "Second"])}(${operand("int")}))`],
      [1, () => (this.choices.oneIn(3) ? `((Node) (First) ${operand("Node")})` : undefined)],
    ];
  }
}
