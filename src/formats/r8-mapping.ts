// The mapping.txt of R8 and ProGuard:
//
//   com.example.Gallery -> a.b:
//       java.util.List photos -> c
//       1:4:void load(int):31:34 -> d
//
// Consecutive method lines with one range of new line numbers are a stack of inlined calls, innermost first.

import type { ByteSource } from "./byte-source.ts";
import { InputError } from "./errors.ts";
import { forEachLine } from "./text-lines.ts";

export interface StackFrame {
  readonly className: string;
  readonly method: string;
  readonly sourceFile: string;
  /** Zero or less if unknown. */
  readonly line: number;
}

interface MappedClass {
  readonly name: string;
  sourceFile?: string;
  /** Undecoded, since few of a large app's members are ever asked for. By their new names. */
  readonly members: Map<string, string[]>;
}

const CLASS_LINE = /^(\S+) -> (\S+):$/;
const METHOD = /^(?:(\d+):(\d+):)?\S+ ([^\s(]+)\([^)]*\)(?::(\d+)(?::(\d+))?)?$/;
const SOURCE_FILE = /^#.*"fileName"\s*:\s*"([^"]+)"/;

export function parseMapping(source: ByteSource): Mapping {
  const classes = new Map<string, MappedClass>();
  let current: MappedClass | undefined;
  forEachLine(source, (text, number) => {
    const line = text.trim();
    if (line === "") return;
    if (line[0] === "#") {
      if (current) current.sourceFile ??= SOURCE_FILE.exec(line)?.[1];
      return;
    }
    const header = CLASS_LINE.exec(line);
    const arrow = line.lastIndexOf(" -> ");
    if (header) {
      current = { name: header[1], members: new Map() };
      classes.set(header[2], current);
    } else if (current && arrow > 0) {
      const name = line.slice(arrow + 4);
      if (!current.members.has(name)) current.members.set(name, []);
      current.members.get(name)!.push(line.slice(0, arrow));
    } else if (current) {
      throw badMapping(`Line ${number} of ${source.name} maps no class or member.`);
    }
  });
  if (classes.size === 0) throw badMapping(`${source.name} maps no class.`);
  return new Mapping(classes);
}

const badMapping = (problem: string): InputError =>
  new InputError("bad-mapping", {
    problem,
    remedy: "Pass build/outputs/mapping/VARIANT/mapping.txt of the same build.",
  });

/** Takes names as the shrunk program has them. One that the file does not know stays as it is. */
export class Mapping {
  private sourceFiles: Map<string, string | undefined> | undefined;
  private shrunkNames: Map<string, string> | undefined;

  constructor(readonly classes: ReadonlyMap<string, MappedClass>) {}

  /** Also of an array: "a.b[]". */
  className(name: string): string {
    return name.replace(/^[^[]+/, (element) => this.classes.get(element)?.name ?? element);
  }

  fieldName(className: string, name: string): string {
    const field = this.membersOf(className, name).find((member) => !member.includes("("));
    return field === undefined ? name : field.slice(Math.max(field.lastIndexOf(" "), field.lastIndexOf(".")) + 1);
  }

  /** The inverse of `className`. */
  shrunkClassName(original: string): string {
    this.shrunkNames ??= new Map([...this.classes].map(([shrunk, { name }]) => [name, shrunk]));
    return this.shrunkNames.get(original) ?? original;
  }

  /** `parameters` are original names. Where R8 has changed them, methods with one new name are joined by "|". */
  methodName(className: string, name: string, parameters: readonly string[]): string {
    const methods = outermostOf(this.methodsOf(className, name));
    const exact = methods.filter(([text]) => text.includes(`(${parameters.join(",")})`));
    const names = (exact.length > 0 ? exact : methods).map((match) => match[3].slice(match[3].lastIndexOf(".") + 1));
    return [...new Set(names)].join("|") || name;
  }

  /** The frames that one stands for, innermost first. Methods that no line number tells apart are joined by "|". */
  retrace(frame: StackFrame): StackFrame[] {
    const owner = this.classes.get(frame.className);
    if (owner === undefined) return [frame];
    const methods = this.methodsOf(frame.className, frame.method);
    const covering = methods.filter(([, first, last]) => Number(first) <= frame.line && frame.line <= Number(last));
    if (covering.length === 0) {
      const names = [...new Set(outermostOf(methods).map((match) => match[3]))].join("|");
      return [this.frameOf(owner.name, names || frame.method, frame.line)];
    }
    return covering.map(([, first, , name, from, to]) => {
      const isRange = to !== undefined && to !== from;
      const line = from === undefined ? frame.line : Number(from) + (isRange ? frame.line - Number(first) : 0);
      const dot = name.lastIndexOf(".");
      return this.frameOf(dot < 0 ? owner.name : name.slice(0, dot), name.slice(dot + 1), line);
    });
  }

  private methodsOf(className: string, name: string): RegExpExecArray[] {
    return this.membersOf(className, name).flatMap((member) => {
      const match = METHOD.exec(member);
      return match === null ? [] : [match];
    });
  }

  private membersOf(className: string, name: string): readonly string[] {
    return this.classes.get(className)?.members.get(name) ?? [];
  }

  private frameOf(className: string, method: string, line: number): StackFrame {
    this.sourceFiles ??= new Map([...this.classes.values()].map(({ name, sourceFile }) => [name, sourceFile]));
    const outerName = className.slice(className.lastIndexOf(".") + 1).split("$")[0];
    return { className, method, line, sourceFile: this.sourceFiles.get(className) ?? `${outerName}.java` };
  }
}

const outermostOf = (methods: readonly RegExpExecArray[]): RegExpExecArray[] =>
  methods.filter(([, first], index) => first === undefined || methods[index + 1]?.[1] !== first);

/** As a stack trace prints it, without the "at". */
export const formatFrame = ({ className, method, sourceFile, line }: StackFrame): string =>
  `${className}.${method}(${sourceFile || "Unknown Source"}${line > 0 ? `:${line}` : ""})`;
