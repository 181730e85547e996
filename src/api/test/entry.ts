import { InputError } from "../../formats/errors.ts";
import type { Mapping } from "../../formats/r8-mapping.ts";
import { findClass, listNames, namesOf, requireClass } from "../inputs/class-lookup.ts";
import type { InputSource } from "../inputs/input-source.ts";

/** Its `main` takes a test class and, optionally, a method. */
export const TEST_MAIN_CLASS = "dexheap.android.Tests";

export function requireJUnit(classPath: readonly InputSource[]): void {
  if (findClass(classPath, "Lorg/junit/runner/JUnitCore;")) return;
  throw new InputError("junit-missing", {
    problem: `JUnit 4 is not in ${namesOf(classPath)}.`,
    remedy: "Add the junit and hamcrest jars that the tests were compiled against.",
  });
}

/** The arguments of `TEST_MAIN_CLASS` for "a.BTest" or "a.BTest#method". */
export function testArguments(classPath: readonly InputSource[], test: string, mapping: Mapping | undefined): string[] {
  const [written, method] = test.split(/#(.*)/s);
  const className = mapping?.shrunkClassName(written) ?? written;
  const { methods, superclass } = requireClass(classPath, className);
  requireJUnit(classPath);
  if (method === undefined) return [className];
  const names = methods.map(({ id }) => id.name).filter((name) => name[0] !== "<");
  // JUnit itself reports a method that no superclass has.
  if (names.includes(method.replace(/\[.*/s, "")) || superclass !== "Ljava/lang/Object;") return [className, method];
  throw new InputError("no-tests", {
    problem: `${written} has no test ${method}.`,
    remedy: `It has ${listNames(names)}.`,
  });
}
