// The TypeScript declarations of a release build.
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { STRING_DESCRIPTOR } from "../../runtime/strings.ts";
import { CONTEXT_TYPES, OBJECT, TYPED_ARRAYS, UNBOXED } from "../embed/values.ts";
import type { Export } from "./exports.ts";

const START_OPTIONS = `export interface StartOptions {
  /** Replaces parts of the program's surroundings. The bytes that it writes are valid only during the call. */
  host?: {
    writeStdout?(bytes: Uint8Array): void;
    writeStderr?(bytes: Uint8Array): void;
    /** Returns how many bytes it has read: 0 at the end. */
    readStdin?(into: Uint8Array): number;
  };
  /** Files that the program may read, by their absolute paths in its own tree. */
  files?: ReadonlyMap<string, Uint8Array>;
}
`;

const RUN = `/** Runs \`main\` in a new VM, and resolves to the exit code. */
export function run(args?: readonly string[], options?: StartOptions): Promise<number>;
`;

const VALUES = `export type JavaValue = undefined | null | boolean | number | bigint | string | JavaObject;

export type Argument =
  | JavaValue
  | ArrayBufferView
  | readonly Argument[]
  | ReadonlySet<Argument>
  | ReadonlyMap<Argument, Argument>
  | { readonly [key: string]: Argument };

/** An object in the program's heap. \`Plain\` is what it is copied as. */
export class JavaObject<Plain = unknown> {
  private constructor();
  readonly className: string;
  call(method: string, ...args: Argument[]): JavaValue;
  /** A field, or an element of an array. */
  get(field: string | number): JavaValue;
  set(field: string | number, value: Argument): void;
  /** A deep copy made of JavaScript's own arrays, typed arrays and objects. */
  toJS(): Plain;
  toString(): string;
  /** Lets the program collect it now. */
  release(): void;
}

export class JavaException extends Error {
  private constructor();
  readonly className: string;
  readonly object: JavaObject;
  stackTrace(): string;
}

/** Exported methods share one VM, which starts at the first call. After this, they get a new one. */
export function configure(options: StartOptions): void;
`;

const LISTS = /^Ljava\/(util\/(List|ArrayList|Collection|(Linked)?(Hash)?Set)|lang\/Iterable);$/;
const MAPS = /^Ljava\/util\/(Linked)?(Hash)?Map;$/;

function primitiveType(kind: string): string {
  return { V: "undefined", Z: "boolean", C: "string", J: "bigint" }[kind] ?? "number";
}

const typedArrayOf = (type: string): string | undefined =>
  TYPED_ARRAYS[type.slice(1) as keyof typeof TYPED_ARRAYS]?.name;

function parameterType(type: string): string {
  const kind = UNBOXED.get(type) ?? type;
  const primitive = kind === "J" ? "bigint | number" : primitiveType(kind);
  if (type.length === 1) return primitive;
  if (kind.length === 1) return `${primitive} | null`;
  if (type === STRING_DESCRIPTOR) return "string | null";
  if (type[0] === "[") {
    const forms = [type === "[C" && "string", typedArrayOf(type), `ReadonlyArray<${parameterType(type.slice(1))}>`];
    return `${forms.filter(Boolean).join(" | ")} | JavaObject | null`;
  }
  if (LISTS.test(type)) return "readonly Argument[] | ReadonlySet<Argument> | JavaObject | null";
  return MAPS.test(type)
    ? "ReadonlyMap<Argument, Argument> | { readonly [key: string]: Argument } | JavaObject | null"
    : "Argument";
}

/** What `toJS` makes of it. */
function plainType(type: string): string {
  if (type.length === 1) return primitiveType(type);
  if (type === "[C") return "string";
  if (type[0] === "[") return typedArrayOf(type) ?? `Array<${plainType(type.slice(1))}>`;
  if (LISTS.test(type) && !type.includes("Iterable")) return "unknown[]";
  return type === STRING_DESCRIPTOR || UNBOXED.has(type) ? resultType(type) : "unknown";
}

function resultType(type: string): string {
  if (type.length === 1) return type === "V" ? "void" : primitiveType(type);
  if (type === STRING_DESCRIPTOR) return "string | null";
  if (UNBOXED.has(type)) return `${primitiveType(UNBOXED.get(type)!)} | null`;
  // A string or a box may stand behind these.
  const isOpen = type === OBJECT || /^Ljava\/(lang\/(Number|CharSequence|Comparable)|io\/Serializable);$/.test(type);
  return isOpen ? "JavaValue" : `JavaObject<${plainType(type)}> | null`;
}

function signatureOf(name: string, method: RuntimeMethod): string {
  const { parameters, returnType } = method.proto;
  const list = parameters
    .filter((type) => !CONTEXT_TYPES.has(type))
    .map((type, i) => `arg${i}: ${parameterType(type)}`);
  return `/** ${method} */\ndeclare function ${name}(${list.join(", ")}): ${resultType(returnType)};\n`;
}

export function declarationsOf(hasMain: boolean, exports: readonly Export[]): string {
  // A Java name may be a word that JavaScript reserves, which only an alias can export.
  const functions = exports.map(
    ({ name, overloads }) =>
      `${overloads.map((method) => signatureOf(`_${name}`, method)).join("")}export { _${name} as ${name} };\n`,
  );
  return [START_OPTIONS, ...(hasMain ? [RUN] : []), ...(exports.length > 0 ? [VALUES] : []), ...functions].join("\n");
}
