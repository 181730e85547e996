// What the code at one point of a generated method may use.

export const INTEGERS = ["int", "long", "byte", "short", "char"] as const;
export const NUMBERS = [...INTEGERS, "float", "double"] as const;
export const PRIMITIVES = [...NUMBERS, "boolean"] as const;
export type Type = (typeof PRIMITIVES)[number] | "Node";
export const TYPES: readonly Type[] = [...PRIMITIVES, "Node"];
/** To draw from: the types that have instructions of their own come up more often. */
export const COMMON_TYPES: readonly Type[] = [...TYPES, "int", "int", "int", "long", "long", "double", "float"];

/** The length of the shared arrays, and a power of two. */
export const ARRAY_LENGTH = 8;
/** Subclasses of Node. The last is not even loaded until the code that uses the others is hot. */
export const NODE_CLASSES = ["First", "Second", "Third", "Late"] as const;

export interface Variable {
  name: string;
  type: Type;
  /** Loop counters are not, so that every loop ends. */
  writable: boolean;
}

export interface Callee {
  name: string;
  kind: "static" | "virtual" | "interface";
  parameters: Type[];
  result: Type;
  /** An upper estimate of the operations in one call. */
  cost: number;
}

export interface Scope {
  readonly variables: readonly Variable[];
  /** Only methods made earlier, so nothing recurses. */
  readonly callees: readonly Callee[];
  /** Undefined where the code may not return. */
  readonly result: Type | undefined;
  readonly loopLabels: readonly string[];
  /** How many times this point may run in one call of the method. */
  readonly repeats: number;
  /** Shared by the whole method. */
  readonly method: { cost: number; budget: number; names: number };
}

export function freshName({ method }: Scope, prefix: string): string {
  return `${prefix}${method.names++}`;
}

export function canAfford(scope: Scope, cost: number): boolean {
  return scope.method.cost + cost * scope.repeats <= scope.method.budget;
}

export function charge(scope: Scope, cost: number): void {
  scope.method.cost += cost * scope.repeats;
}

export function isInteger(type: Type): boolean {
  return (INTEGERS as readonly Type[]).includes(type);
}
