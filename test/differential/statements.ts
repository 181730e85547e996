// Jumps and throws always stand under an `if`, because javac refuses code that cannot be reached.
import type { Choices } from "./choices.ts";
import type { Expressions } from "./expressions.ts";
import { ARRAY_LENGTH, COMMON_TYPES, canAfford, charge, freshName, type Scope, type Variable } from "./scope.ts";

const EXPRESSION_DEPTH = 3;
const LOOP_BODY_COST = 20;
const CAUGHT = [
  ...["RuntimeException", "RuntimeException", "Failure", "Failure", "ArithmeticException | NullPointerException"],
  ...["ArrayIndexOutOfBoundsException", "ClassCastException | ArrayStoreException", "Throwable"],
];

export function braced(head: string, body: readonly string[]): string[] {
  return [`${head} {`, ...body.map((line) => `    ${line}`), "}"];
}

export class Statements {
  constructor(
    private readonly choices: Choices,
    private readonly expressions: Expressions,
  ) {}

  /** Declares locals, then runs statements, then whatever `end` gives with those locals in scope. */
  block(outer: Scope, depth: number, end: (scope: Scope) => string[] = () => []): string[] {
    let scope = outer;
    const declarations = this.choices.several(0, depth + 1, () => {
      const variable: Variable = { name: freshName(scope, "v"), type: this.choices.pick(COMMON_TYPES), writable: true };
      const line = `${variable.type} ${variable.name} = ${this.expressions.of(variable.type, scope, 2)};`;
      scope = { ...scope, variables: [...scope.variables, variable] };
      return line;
    });
    const statements = this.choices.several(1, depth + 2, () => this.statement(scope, depth)).flat();
    return [...declarations, ...statements, ...this.observe(scope, declarations.length), ...end(scope)];
  }

  /** Adds most of the latest variables to the checksum. The others leave dead code for a compiler to find. */
  observe(scope: Scope, count: number): string[] {
    const observed = scope.variables.slice(scope.variables.length - count).filter(() => !this.choices.oneIn(4));
    charge(scope, observed.length);
    return observed.map(({ name }) => `mix(${name});`);
  }

  private statement(scope: Scope, depth: number): string[] {
    const { choices, expressions } = this;
    const type = choices.pick(COMMON_TYPES);
    const value = (): string => expressions.of(type, scope, EXPRESSION_DEPTH);
    const condition = (): string => expressions.of("boolean", scope, 2);
    const rarely = (): string =>
      `(${expressions.of("int", scope, 1)} + tick & 15) < ${choices.pick(["phase", "phase", "1"])}`;
    const block = (): string[] => this.block(scope, depth - 1);
    const nested = depth > 0 && canAfford(scope, LOOP_BODY_COST) ? 1 : 0;
    const label = choices.pickIfAny(scope.loopLabels);
    return choices.weighted<string[]>([
      [12, () => [`${expressions.update(type, scope, EXPRESSION_DEPTH)};`]],
      [5, () => [`mix(${expressions.call(type, scope, 2) ?? value()});`]],
      [
        3,
        () =>
          label === undefined ? undefined : [`if (${condition()}) ${choices.pick(["break", "continue"])} ${label};`],
      ],
      [1, () => scope.result && [`if (${rarely()}) return ${expressions.of(scope.result, scope, 2)};`]],
      [1, () => [`if (${rarely()}) throw new Failure(${expressions.of("int", scope, 1)});`]],
      [1, () => [this.arrayOperation(scope)]],
      [
        4 * nested,
        () => [...braced(`if (${condition()})`, block()), ...(choices.oneIn(2) ? braced("else", block()) : [])],
      ],
      [2 * nested, () => braced(`if (phase >= ${choices.between(1, 3)})`, block())],
      [6 * nested, () => this.loop(scope, depth)],
      [2 * nested, () => this.switch(scope, depth)],
      [4 * nested, () => this.try(scope, depth)],
      [1 * nested, () => braced(`synchronized (${expressions.of("Node", scope, 1)})`, block())],
    ]);
  }

  private arrayOperation(scope: Scope): string {
    const type = this.choices.pick(COMMON_TYPES.filter((each) => each !== "Node"));
    const small = (): string => `${this.expressions.of("int", scope, 1)} & 3`;
    const element = (): string => this.expressions.of(type, scope, 1);
    const literal = (): string => this.expressions.literal(type);
    return this.choices.weighted([
      [2, () => `${type}s = ${type}s.clone();`],
      [2, () => `System.arraycopy(${type}s, ${small()}, ${type}s, ${small()}, (${small()}) + phase);`],
      [1, () => `${type}s = new ${type}[] {${Array.from({ length: ARRAY_LENGTH }, element).join(", ")}};`],
      [1, () => `${type}s = new ${type}[] {${Array.from({ length: ARRAY_LENGTH }, literal).join(", ")}};`],
      [1, () => `mix(new ${type}[(${small()}) - phase / 3].length);`],
      [1, () => `mix((new ${type}[2][${small()}])[1].length);`],
      [2, () => `firstsOnly[${small()}] = ${this.expressions.of("Node", scope, 1)};`],
    ]);
  }

  /** The counter always stays within the shared arrays, except in the last phase of the loops that say so. */
  private loop(outer: Scope, depth: number): string[] | undefined {
    const { choices } = this;
    const count = choices.between(2, ARRAY_LENGTH);
    if (!canAfford(outer, count * LOOP_BODY_COST)) return undefined;
    const [at, label] = [freshName(outer, "at"), freshName(outer, "loop")];
    const body = this.block(
      {
        ...outer,
        variables: [...outer.variables, { name: at, type: "int", writable: false }],
        loopLabels: [...outer.loopLabels, label],
        repeats: outer.repeats * count,
      },
      depth - 1,
    );
    const bound = choices.pick([`${count}`, `ints.length - ${ARRAY_LENGTH - count}`, `${count} + phase / 3`]);
    return choices.pick([
      braced(`${label}: for (int ${at} = 0; ${at} < ${bound}; ${at}++)`, body),
      braced(`${label}: for (int ${at} = ${count - 1}; ${at} >= 0; ${at} -= ${choices.between(1, 2)})`, body),
      [`int ${at} = ${count};`, ...braced(`${label}: while (${at}-- > 0)`, body)],
      [`int ${at} = 0;`, ...braced(`${label}: do`, body), `while (++${at} < ${bound});`],
    ]);
  }

  private switch(scope: Scope, depth: number): string[] {
    const { choices } = this;
    // Close keys make a table; distant ones a search.
    const [stride, base] = [choices.pick([1, 1, 1000, -0x10000000]), choices.pick([0, -2, 2 ** 31 - 8])];
    const keys = new Set(choices.several(2, 5, () => (choices.between(0, 7) * stride + base) | 0));
    const labels = [...keys].map((key) => `case ${key}:`);
    if (!choices.oneIn(3)) labels.splice(choices.between(0, labels.length), 0, "default:");
    const cases = labels.flatMap((label) =>
      braced(label, [...this.block(scope, Math.max(0, depth - 2)), ...(choices.oneIn(4) ? [] : ["break;"])]),
    );
    return braced(`switch ((${this.expressions.of("int", scope, 2)} & 7) * ${stride} + ${base})`, cases);
  }

  private try(scope: Scope, depth: number): string[] {
    const lines = braced("try", this.block(scope, depth - 1));
    const catches = !this.choices.oneIn(5);
    if (catches) {
      const name = freshName(scope, "e");
      const body = [
        `mix(${name});`,
        ...this.observe(scope, Math.min(4, scope.variables.length)),
        ...this.block(scope, 0),
      ];
      lines.push(...braced(`catch (${this.choices.pick(CAUGHT)} ${name})`, body));
    }
    if (!catches || this.choices.oneIn(4)) lines.push(...braced("finally", this.block(scope, 0)));
    return lines;
  }
}
