// Finds test classes and their budgets in the dex files, without running anything.
import { parseSize } from "../../android/sizes.ts";
import { Access } from "../../formats/dex/access-flags.ts";
import type { ClassDef } from "../../formats/dex/dex-file.ts";
import type { Annotation } from "../../formats/dex/records.ts";
import type { ClassSource } from "../../runtime/classes/loader.ts";
import type { ClassIndex } from "../code/class-index.ts";

export interface TestClass {
  readonly def: ClassDef;
  readonly framework: "junit4" | "junit5";
}

/** The test frameworks' own classes, some of which look like tests. */
const FRAMEWORKS = /^L(org\/(junit|hamcrest|mockito|robolectric)|junit|androidx\/test|android\/support\/test)\//;
/** Their members are found by themselves, and would run twice. */
const GROUPING_RUNNERS = /^Lorg\/junit\/.*\/(Suite|Enclosed|Categories);$/;

export function findTestClasses(index: ClassIndex): TestClass[] {
  const descriptors = index.classPath.flatMap((source) => {
    const own = [...source.classNames()].filter((descriptor) => !FRAMEWORKS.test(descriptor));
    return mayHoldTests(source, own) ? own : [];
  });
  return [...new Set(descriptors)].sort().flatMap((descriptor) => {
    const def = index.find(descriptor);
    const framework = def && !(def.accessFlags & Access.Abstract) ? frameworkOf(index, def) : undefined;
    return def && framework ? { def, framework } : [];
  });
}

/** Spares converting a library's jar to dex only to learn that it holds no tests. */
function mayHoldTests(source: ClassSource, descriptors: readonly string[]): boolean {
  const decoder = new TextDecoder("latin1");
  return descriptors.some((descriptor) => {
    const classFile = source.resource(`${descriptor.slice(1, -1)}.class`);
    return classFile === undefined || decoder.decode(classFile).includes("junit/");
  });
}

function frameworkOf(index: ClassIndex, cls: ClassDef): TestClass["framework"] | undefined {
  const defs = index.ancestryOf(cls.descriptor).defs.filter((def) => !index.isLibrary(def));
  const runner = defs.flatMap((def) => def.annotations()).find(({ type }) => type === "Lorg/junit/runner/RunWith;");
  if (runner) return GROUPING_RUNNERS.test(String(elementOf(runner))) ? undefined : "junit4";
  const marks = defs.flatMap((def) => def.methods.flatMap((method) => def.methodAnnotations(method)));
  if (marks.some(({ type }) => type === "Lorg/junit/Test;")) return "junit4";
  if (marks.some(({ type }) => /^Lorg\/junit\/jupiter\/.*Test\w*;$/.test(type))) return "junit5";
  const isTestCase = defs.some(({ superclass }) => superclass === "Ljunit/framework/TestCase;");
  return isTestCase && defs.some(({ methods }) => methods.some(({ id }) => id.name.startsWith("test")))
    ? "junit4"
    : undefined;
}

/** From an annotation named HeapBudget, of any package: the method's, else the class's or a superclass's. */
export function annotatedBudget(index: ClassIndex, descriptor: string, methodName: string): number | undefined {
  const { defs } = index.ancestryOf(descriptor);
  const onMethods = defs.flatMap((def) =>
    def.methods.filter(({ id }) => id.name === methodName).flatMap((method) => def.methodAnnotations(method)),
  );
  const budget = [...onMethods, ...defs.flatMap((def) => def.annotations())].find(({ type }) =>
    /[L/$]HeapBudget;$/.test(type),
  );
  return budget && parseSize("@HeapBudget ", String(elementOf(budget)));
}

function elementOf({ elements }: Annotation): unknown {
  const value = elements.find(({ name }) => name === "value")?.value;
  return value && "value" in value ? value.value : undefined;
}
