// Makes a Java program from a seed. It ends, needs no input, and prints checksums that the language fixes exactly.
//
// One long loop calls random methods. As it runs, `phase` rises from 0 to 3, which brings in new receiver classes,
// untaken branches, nulls and bad indices: code that was compiled on what it had seen so far is proved wrong while
// its frames are on the stack.
import { Choices } from "./choices.ts";
import { Expressions } from "./expressions.ts";
import {
  ARRAY_LENGTH,
  type Callee,
  COMMON_TYPES,
  NODE_CLASSES,
  PRIMITIVES,
  type Scope,
  TYPES,
  type Variable,
} from "./scope.ts";
import { braced, Statements } from "./statements.ts";

const TICKS_PER_PHASE = 2048;
const LAST = ARRAY_LENGTH - 1;
/** Small methods get inlined; large ones hold loops and call the others. */
const BUDGETS = [5, 5, 5, 30, 30, 30, 100, 100, 100, 300, 300, 300, 600, 600];

export function classNameFor(seed: number): string {
  return `Generated${seed}`;
}

export function generateProgram(seed: number): string {
  return `${braced(`public class ${classNameFor(seed)}`, new Program(seed).members()).join("\n")}\n`;
}

/** A value of each type that depends on the int expression `from`. */
function derived(type: (typeof PRIMITIVES)[number], from: string): string {
  if (type === "boolean") return `(${from} & 4) == 0`;
  if (type === "long") return `${from} * 0x9e3779b97f4a7c15L`;
  return type === "float" || type === "double"
    ? `${from} % 1000 / 7${type[0]} - 50`
    : `(${type}) (${from} * 0x9e3779b1 >> 7)`;
}

const SUPPORT = [
  "static int phase, tick;",
  "static long checksum;",
  ...PRIMITIVES.map((type) => `static ${type} ${type}Static;`),
  ...TYPES.map((type) => `static ${type}[] ${type}s = new ${type}[${ARRAY_LENGTH}];`),
  `static int[][] grid = new int[${ARRAY_LENGTH}][${ARRAY_LENGTH}];`,
  "static Node[] firstsOnly = new First[4];",
  "static void mix(long value) { checksum = (checksum ^ value) * 0x100000001b3L + (checksum >>> 29); }",
  "static void mix(double value) { mix(Double.doubleToLongBits(value)); }",
  "static void mix(float value) { mix(Float.floatToIntBits(value)); }",
  "static void mix(boolean value) { mix(value ? 1 : 2); }",
  "static void mix(Node node) { mix(node == null ? -1 : node.intField); }",
  "static void mix(Throwable t) { mix(t instanceof Failure ? ((Failure) t).code : t.getClass().getName().hashCode()); }",
  "static class Failure extends RuntimeException { final int code; Failure(int code) { this.code = code; } }",
  "interface Marker {}",
  // Left alone, the state would soon settle on zeros, infinities and NaNs.
  ...braced("static void refresh()", [
    ...PRIMITIVES.map((type) => `mix(${type}Static); ${type}Static = ${derived(type, "tick")};`),
    ...braced(`for (int i = 0; i <= ${LAST}; i++)`, [
      ...PRIMITIVES.map((type) => `mix(${type}s[i]); ${type}s[i] = ${derived(type, "(tick + i)")};`),
      `mix(grid[i][tick >> 5 & ${LAST}]);`,
      "if (Nodes[i] != null) Nodes[i].observe();",
      "Nodes[i] = phase == 0 || i % 2 == 0 ? new First(tick + i) : new Second(tick + i);",
    ]),
    "if (phase >= 2) { Nodes[2] = new Third(tick); Nodes[5] = Late.make(tick); }",
    `if (phase >= 3) Nodes[tick >> 5 & ${LAST}] = null;`,
  ]),
];

class Program {
  private readonly choices: Choices;
  private readonly expressions: Expressions;
  private readonly statements: Statements;
  private readonly callees: Callee[] = [];
  private readonly methodsOf: Record<string, string[]> = Object.fromEntries(
    ["Main", "Visitor", "Node", ...NODE_CLASSES].map((name) => [name, []]),
  );

  constructor(seed: number) {
    this.choices = new Choices(seed);
    this.expressions = new Expressions(this.choices);
    this.statements = new Statements(this.choices, this.expressions);
  }

  members(): string[] {
    for (const budget of BUDGETS) this.addCallee(budget);
    const subclass = (name: string, rest: string, extra: string[] = []): string[] =>
      braced(`static class ${name} extends ${rest}`, [
        `${name}(int seed) { super(seed); }`,
        ...extra,
        ...this.methodsOf[name],
      ]);
    return [
      ...SUPPORT,
      ...braced("interface Visitor", this.methodsOf.Visitor),
      ...braced("abstract static class Node implements Visitor", [
        ...PRIMITIVES.map((type) => `${type} ${type}Field;`),
        "Node NodeField = this;",
        ...braced(
          "Node(int seed)",
          PRIMITIVES.map((type) => `${type}Field = ${derived(type, "seed")};`),
        ),
        ...braced(
          "final void observe()",
          TYPES.map((type) => `mix(${type}Field);`),
        ),
        ...this.methodsOf.Node,
      ]),
      ...subclass("First", "Node"),
      ...subclass("Second", "First implements Marker"),
      ...subclass("Third", "Node implements Marker"),
      ...subclass("Late", "First", ["static Node make(int seed) { return new Late(seed); }"]),
      ...this.methodsOf.Main,
      ...this.main(),
    ];
  }

  private addCallee(budget: number): void {
    const { choices } = this;
    const callee: Callee = {
      name: `m${this.callees.length}`,
      kind: choices.pick(["static", "static", "virtual", "interface"] as const),
      // More than five argument registers need the range form of an invocation.
      parameters: choices.several(0, choices.oneIn(5) ? 9 : 3, () => choices.pick(COMMON_TYPES)),
      result: choices.pick(COMMON_TYPES),
      cost: 0,
    };
    const define = (owner: string, modifiers: string): void =>
      void this.methodsOf[owner].push(...this.method(callee, owner, modifiers, budget));
    if (callee.kind === "static") {
      define("Main", choices.oneIn(8) ? "static synchronized" : "static");
    } else {
      if (callee.kind === "interface") define("Visitor", "default");
      if (callee.kind === "virtual" || choices.oneIn(2)) define("Node", "public");
      // Where only Late overrides a method, calls to it need no check until Late is loaded.
      for (const owner of NODE_CLASSES) if (owner === "Late" || choices.oneIn(3)) define(owner, "public");
    }
    this.callees.push(callee);
  }

  private scope(variables: Variable[], result: Scope["result"], budget: number): Scope {
    return {
      variables,
      result,
      callees: [...this.callees],
      loopLabels: [],
      repeats: 1,
      method: { cost: 0, budget, names: 0 },
    };
  }

  private method(callee: Callee, owner: string, modifiers: string, budget: number): string[] {
    const parameters = callee.parameters.map((type, index): Variable => ({ name: `p${index}`, type, writable: true }));
    const self: Variable[] =
      owner === "Main" || owner === "Visitor" ? [] : [{ name: "((Node) this)", type: "Node", writable: false }];
    const scope = this.scope([...self, ...parameters], callee.result, budget);
    const end = (inner: Scope): string[] => [`return ${this.expressions.of(callee.result, inner, 3)};`];
    const body = budget < 10 ? end(scope) : this.statements.block(scope, budget < 50 ? 1 : budget < 200 ? 2 : 3, end);
    callee.cost = Math.max(callee.cost, scope.method.cost);
    return braced(
      `${modifiers} ${callee.result} ${callee.name}(${parameters.map(({ name, type }) => `${type} ${name}`).join(", ")})`,
      body,
    );
  }

  /** Locals of every type live through the whole loop, so entering and leaving compiled code must carry them. */
  private main(): string[] {
    const locals = TYPES.map((type): Variable => ({ name: `${type}Local`, type, writable: true }));
    const scope = (callees: Callee[], budget: number): Scope => ({ ...this.scope(locals, undefined, budget), callees });
    const guarded = (body: string[]): string[] => [
      ...braced("try", body),
      "catch (RuntimeException e) { mix(e); thrown++; }",
    ];
    const calls = this.callees.slice(BUDGETS.length / 2).map((callee) => {
      const call = this.expressions.call(callee.result, scope([callee], callee.cost), 1);
      return guarded([`${callee.result}Local = ${call};`, `mix(${callee.result}Local);`]);
    });
    return braced("public static void main(String[] args)", [
      "refresh();",
      "int thrown = 0;",
      ...locals.map(({ name, type }) => `${type} ${name} = ${this.expressions.literal(type)};`),
      ...braced(`for (tick = 1; tick <= ${4 * TICKS_PER_PHASE}; tick++)`, [
        ...PRIMITIVES.map((type, index) => `if (tick % ${index + 2} == 0) ${type}Local = ${derived(type, "tick")};`),
        `if (tick % 3 == 0) NodeLocal = Nodes[tick & ${LAST}];`,
        ...guarded(this.statements.block(scope(this.callees, 300), 2)),
        ...calls.flat(),
        ...locals.map(({ name }) => `mix(${name});`),
        `if (tick % ${TICKS_PER_PHASE} == 0) phase++;`,
        "if (tick % 32 == 0) refresh();",
        'if (tick % 256 == 0) System.out.println("tick " + tick + " checksum " + checksum + " thrown " + thrown);',
      ]),
    ]);
  }
}
