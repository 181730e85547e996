import { InputError } from "../../formats/errors.ts";
import { binaryNameOf } from "../../runtime/classes/names.ts";
import { descriptorOfName, findClass, listNames, namesOf, requireClass } from "./class-lookup.ts";
import { declaresMain } from "./dex-source.ts";
import type { InputSource } from "./input-source.ts";

const MAIN_METHOD = "public static void main(String[])";

/**
 * The binary name of the class to start: the one asked for, else a manifest's, else the only one with a main method.
 * The first input that offers any decides, so the tools inside a library do not compete with the program before it.
 */
export function chooseMainClass(sources: readonly InputSource[], requested: string | undefined): string {
  if (requested !== undefined) return checkMainClass(sources, requested);
  for (const source of sources) {
    const declared = source.declaredMainClass() ?? runnableComponent(sources, source);
    if (declared !== undefined) return checkMainClass(sources, declared);
    const candidates = source.mainClasses();
    if (candidates.length === 1) return checkMainClass(sources, candidates[0]);
    if (candidates.length > 1) {
      throw new InputError("main-ambiguous", {
        problem: `${source.name} has ${candidates.length} classes with a main method: ${listNames(candidates.sort())}.`,
        remedy: "Choose one with --main CLASS.",
      });
    }
  }
  const hasClasses = sources.some((source) => source.classNames().length > 0);
  throw new InputError("main-none", {
    problem: hasClasses
      ? `No class in ${namesOf(sources)} has a main method.`
      : `${namesOf(sources)} holds no classes.`,
    remedy: `Name where to start with --method CLASS.NAME, or pass a class that declares ${MAIN_METHOD}; activities and services are not started.`,
  });
}

function runnableComponent(sources: readonly InputSource[], source: InputSource): string | undefined {
  const components = source.manifest()?.componentClasses();
  return components?.find((name) => hasMain(sources, descriptorOfName(name)));
}

function checkMainClass(sources: readonly InputSource[], name: string): string {
  const { descriptor } = requireClass(sources, name);
  if (hasMain(sources, descriptor)) return binaryNameOf(descriptor);
  throw new InputError("main-method-missing", {
    problem: `Class ${name} in ${namesOf(sources)} has no ${MAIN_METHOD}.`,
    remedy: "Add that method, or name another class.",
  });
}

/** A main method may be inherited. `seen` ends the search in a hierarchy that is circular. */
function hasMain(sources: readonly InputSource[], descriptor: string): boolean {
  const seen = new Set<string>();
  for (let next: string | undefined = descriptor; next !== undefined && !seen.has(next); ) {
    seen.add(next);
    const classDef = findClass(sources, next);
    if (classDef !== undefined && declaresMain(classDef)) return true;
    next = classDef?.superclass;
  }
  return false;
}
