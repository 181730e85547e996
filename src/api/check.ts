// What a program needs that dexheap lacks.
import type { CheckReport, Lack, Verification } from "../analysis/code/check-report.ts";
import { ClassIndex, type Member, methodsOf } from "../analysis/code/class-index.ts";
import { findGaps, type Gap, type Need } from "../analysis/code/gaps.ts";
import { Access } from "../formats/dex/access-flags.ts";
import type { MethodDef } from "../formats/dex/records.ts";
import { InputError, UnsupportedError } from "../formats/errors.ts";
import { verifiedCodeOf } from "../linker/method-bodies.ts";
import { JavaException } from "./embed/errors.ts";
import { type CreateOptions, createGuestVm } from "./embed/guest-vm.ts";
import { describeMethodId, methodNotFound, methodsNamed, parseMethodName, splitMember } from "./embed/method-name.ts";
import { descriptorOfName, namesOf, requireClass } from "./inputs/class-lookup.ts";
import { openInput } from "./inputs/class-path.ts";
import type { InputSource } from "./inputs/input-source.ts";
import { librarySource } from "./inputs/library-source.ts";
import { chooseMainClass } from "./inputs/main-class.ts";
import { type SourceNames, sourceNamesOf } from "./source-names.ts";

/** With neither `method` nor `mainClass`: the main class if there is one, else a manifest's components, else all code. */
export interface CheckOptions extends CreateOptions {
  readonly method?: string | undefined;
  readonly mainClass?: string | undefined;
  /** Starts from every method. */
  readonly all?: boolean | undefined;
  /** Also loads and verifies every class. */
  readonly verify?: boolean | undefined;
}

export async function check(options: CheckOptions): Promise<CheckReport> {
  const names = sourceNamesOf(options.mapping);
  const classPath = options.inputs.map(openInput);
  const index = new ClassIndex(librarySource(options.library), classPath);
  const [entry, methods] = entryPoints(index, classPath, options, names);
  const { gaps, methodCount } = findGaps(index, methods);
  const lacks = (isListed: (gap: Gap) => boolean): Lack[] =>
    gaps.filter(isListed).map(({ need, uses, users }) => ({
      name: nameOf(need, names),
      uses,
      usedBy: users.map((user) => (typeof user === "string" ? names.type(user) : describeMethodId(user, names))),
    }));
  const ours = (kind: Need["kind"]): Lack[] => lacks(({ need, isOurs }) => isOurs && need.kind === kind);
  const isOfMissingClass = (need: Need): boolean => "id" in need && !index.find(need.id.owner);
  return {
    entry,
    reachableMethods: methodCount,
    classes: ours("class"),
    methods: ours("method"),
    fields: ours("field"),
    nativeLibraries: ours("native-library"),
    nativeMethods: ours("native-method"),
    notOnClassPath: lacks(({ need, isOurs }) => !isOurs && !isOfMissingClass(need)),
    ...(options.verify && { verification: await verifyAll(index, options, names) }),
  };
}

function nameOf(need: Need, names: SourceNames): string {
  if (need.kind === "class") return names.type(need.descriptor);
  if (need.kind === "native-library") return need.name;
  return need.kind === "field"
    ? `${names.type(need.id.owner)}.${names.field(need.id)}`
    : describeMethodId(need.id, names);
}

function entryPoints(
  index: ClassIndex,
  classPath: readonly InputSource[],
  { method, mainClass, all }: CheckOptions,
  names: SourceNames,
): [description: string, methods: Member<MethodDef>[]] {
  const descriptorOf = (name: string): string => names.obfuscated(descriptorOfName(name));
  const named = (className: string, member: string): Member<MethodDef>[] => {
    const descriptor = index.find(descriptorOf(className))?.descriptor ?? requireClass(classPath, className).descriptor;
    const [wanted, methods] = [parseMethodName(member), index.ancestryOf(descriptor).defs.flatMap(methodsOf)];
    const found = methodsNamed(methods, ({ def }) => def.id, wanted, names);
    if (found.length > 0) return found;
    const ids = methods.map(({ def }) => def.id);
    throw methodNotFound(descriptor, wanted, ids, names);
  };
  if (method !== undefined) return [method, named(...splitMember(method))];
  if (index.appClasses.length === 0) {
    throw new InputError("no-classes", {
      problem: `${namesOf(classPath)} holds no classes.`,
      remedy: "Pass the app's code.",
    });
  }
  const components = classPath.flatMap((source) => source.manifest()?.componentClasses() ?? []);
  const main = all ? undefined : (mainClass ?? (components.length === 0 ? onlyMainClass(classPath) : undefined));
  if (main !== undefined) return [`${main}.main`, named(main, "main(java.lang.String[])")];
  const defs = all ? [] : components.flatMap((name) => index.find(descriptorOfName(name)) ?? []);
  if (defs.length === 0) return ["every method", index.appClasses.flatMap(methodsOf)];
  return [
    "the manifest's components",
    defs.flatMap(methodsOf).filter(({ def }) => !(def.accessFlags & Access.Private)),
  ];
}

function onlyMainClass(classPath: readonly InputSource[]): string | undefined {
  try {
    return chooseMainClass(classPath, undefined);
  } catch (error) {
    if (error instanceof InputError && error.code.startsWith("main-")) return undefined;
    throw error;
  }
}

async function verifyAll(index: ClassIndex, options: CreateOptions, names: SourceNames): Promise<Verification> {
  const vm = await createGuestVm(options);
  const { bridge } = vm;
  const { linker } = bridge.vm;
  const unloadable: Verification["unloadable"][number][] = [];
  const rejected: Verification["rejected"][number][] = [];
  for (const { descriptor } of index.appClasses) {
    const name = names.type(descriptor);
    const [missing] = index.ancestryOf(descriptor).missing;
    try {
      if (missing !== undefined) unloadable.push({ name, missing: names.type(missing) });
      else {
        const { methods } = bridge.loadClass(descriptor, linker.appLoader);
        bridge.service(() => methods.map((method) => method.def.codeOffset && verifiedCodeOf(linker, method)));
      }
    } catch (error) {
      if (!(error instanceof JavaException || error instanceof UnsupportedError)) throw error;
      rejected.push({ name, error: error.message });
    }
  }
  vm.dispose();
  const classes = index.appClasses.length;
  return { classes, verified: classes - unloadable.length - rejected.length, unloadable, rejected };
}
