// The ways in which people write a method, and the messages that list the candidates.
import { protoOf } from "../../formats/classfile/descriptors.ts";
import type { MethodId } from "../../formats/dex/records.ts";
import { InputError } from "../../formats/errors.ts";
import type { SourceNames } from "../source-names.ts";

const MAX_CANDIDATES = 20;
const DESCRIPTORS = /^(\[*([ZBCSIJFD]|L[^;]+;))*$/;
const RETURN_TYPE = /^(V|\[*([ZBCSIJFD]|L[^;]+;))$/;

export interface MethodName {
  readonly name: string;
  /** "(I)V", "(I)", "(int, String)" or "". */
  readonly signature: string;
}

/** Takes `a.B.name`, `a.B#name`, `a.B::name` and smali's `La/B;->name`. */
export function splitMember(text: string): [className: string, member: string] {
  const head = text.split("(", 1)[0];
  const match = /^(.+?)(->|#|::)(?=.)/.exec(head) ?? /^(.+)(\.)(?=[^.]+$)/.exec(head);
  if (match) return [match[1], text.slice(match[0].length)];
  throw new InputError("member-syntax", {
    problem: `'${text}' does not name a class and a member.`,
    remedy: "Write it as com.example.Main.name, and for an overload as com.example.Main.name(int,String).",
  });
}

export function parseMethodName(member: string): MethodName {
  const open = member.indexOf("(");
  return open < 0 ? { name: member, signature: "" } : { name: member.slice(0, open), signature: member.slice(open) };
}

/** By the name in the source or, if there is none such, the name in the dex file. */
export function methodsNamed<Method>(
  methods: readonly Method[],
  idOf: (method: Method) => MethodId,
  { name, signature }: MethodName,
  names: SourceNames,
): Method[] {
  const inSource = methods.filter((method) => names.method(idOf(method)) === name);
  const named = inSource.length > 0 ? inSource : methods.filter((method) => idOf(method).name === name);
  return named.filter((method) => hasSignature(idOf(method), signature, names));
}

function hasSignature({ proto }: MethodId, signature: string, names: SourceNames): boolean {
  if (signature === "") return true;
  const [, list, result] = /^\(([^)]*)\)(.*)$/.exec(signature) ?? [];
  if (list === undefined) return false;
  const isSame = (wanted: string, actual: string): boolean =>
    wanted === actual || names.type(wanted) === names.type(actual);
  if (result !== "" && !(RETURN_TYPE.test(result) && isSame(result, proto.returnType))) return false;
  const agrees = (wanted: readonly string[], test: typeof isSame): boolean =>
    wanted.length === proto.parameters.length && wanted.every((each, i) => test(each, proto.parameters[i]));
  if (DESCRIPTORS.test(list) && agrees(protoOf(`(${list})V`).parameters, isSame)) return true;
  const written = list.replaceAll("...", "[]").split(",");
  return agrees(written, (wanted, actual) => dotted(`.${names.type(actual)}`).endsWith(dotted(`.${wanted.trim()}`)));
}

const dotted = (name: string): string => name.replaceAll("$", ".");

/** In a form that can be passed back. */
export function describeMethodId(id: MethodId, names: SourceNames): string {
  const parameters = id.proto.parameters.map((type) => names.type(type));
  return `${names.type(id.owner)}.${names.method(id)}(${parameters.join(",")})`;
}

export function methodError(code: string, problem: string, ids: readonly MethodId[], names: SourceNames): InputError {
  const lines = ids.map((id) => describeMethodId(id, names));
  // Obfuscators overload by the result alone, which only a descriptor can tell apart.
  const shown = ids.slice(0, MAX_CANDIDATES).map((id, i) => {
    const isUnique = lines.indexOf(lines[i]) === lines.lastIndexOf(lines[i]);
    return `\n  ${isUnique ? lines[i] : lines[i].split("(")[0] + id.proto.descriptor}`;
  });
  const more = ids.length > shown.length ? `\n  and ${ids.length - shown.length} more` : "";
  const remedy = ids.length > 0 ? `The candidates are:${shown.join("")}${more}` : "It declares no methods.";
  return new InputError(code, { problem, remedy });
}

/** Lists the overloads if only the signature was wrong, then names that look alike, else all that the class declares. */
export function methodNotFound(
  owner: string,
  wanted: MethodName,
  ids: readonly MethodId[],
  names: SourceNames,
): InputError {
  const lower = wanted.name.toLowerCase();
  const lists = [
    ids.filter((id) => [id.name, names.method(id)].includes(wanted.name)),
    ids.filter((id) => names.method(id).toLowerCase().includes(lower)),
    ids.filter((id) => id.owner === owner && id.name !== "<clinit>"),
  ];
  const problem = `${names.type(owner)} has no method ${wanted.name}${wanted.signature}.`;
  return methodError("method-not-found", problem, lists.find((list) => list.length > 0) ?? [], names);
}
