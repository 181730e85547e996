import { ClassIndex } from "../../analysis/code/class-index.ts";
import { findTestClasses, type TestClass } from "../../analysis/tests/discovery.ts";
import type { TestResult } from "../../analysis/tests/result.ts";
import type { Device } from "../../android/device.ts";
import { InputError } from "../../formats/errors.ts";
import type { CreateOptions } from "../embed/guest-vm.ts";
import { DEFAULT_SEED } from "../fit.ts";
import { descriptorOfName, namesOf, requireClass } from "../inputs/class-lookup.ts";
import { openInput } from "../inputs/class-path.ts";
import type { InputSource } from "../inputs/input-source.ts";
import { librarySource } from "../inputs/library-source.ts";
import { bindProcess } from "../launch.ts";
import { sourceNamesOf } from "../source-names.ts";
import { CLASS_LEVEL, runTestClass } from "./class-run.ts";
import { requireJUnit } from "./entry.ts";

/** The limits on time and steps apply to each test. */
export interface TestOptions extends CreateOptions {
  /** Each is "a.BTest" or "a.BTest#method". By default, every test class on the class path. */
  readonly classes?: readonly string[] | undefined;
  /** Runs the tests on each of these, in place of `device`. */
  readonly devices?: readonly Device[] | undefined;
  /** For tests that have no HeapBudget annotation. */
  readonly budgetBytes?: number | undefined;
  /** Runs every `count`th class. `index` starts at 1. */
  readonly shard?: { readonly index: number; readonly count: number } | undefined;
  readonly onResult?: ((result: TestResult) => void) | undefined;
  readonly onWarning?: ((warning: string) => void) | undefined;
}

interface Choice {
  readonly className: string;
  readonly method?: string | undefined;
  readonly framework?: TestClass["framework"];
}

/** Each class gets a VM of its own with a virtual clock, so a verdict does not depend on the shard or the machine. */
export async function runTests(options: TestOptions): Promise<TestResult[]> {
  const classPath = options.inputs.map(openInput);
  const index = new ClassIndex(librarySource(options.library), classPath);
  const { shard = { index: 1, count: 1 } } = options;
  const choices = chooseTests(index, classPath, options).filter((_, i) => i % shard.count === shard.index - 1);
  requireJUnit(classPath);
  const results: TestResult[] = [];
  const report = (result: TestResult): void => {
    results.push(result);
    options.onResult?.(result);
  };
  for (const device of options.devices ?? [options.device]) {
    const launch = { ...bindProcess(classPath, { ...options, device }), classPath };
    for (const warning of launch.warnings) options.onWarning?.(warning);
    const plan = { launch, index, report, options: { ...options, seed: options.seed ?? DEFAULT_SEED } };
    for (const { className, method, framework } of choices) {
      const before = results.length;
      if (framework === "junit5") {
        const error = "JUnit 5, whose runner Android does not have either.";
        report({ device: launch.device.name, className, name: CLASS_LEVEL, outcome: "unsupported", timeMs: 0, error });
      } else await runTestClass(plan, className, method);
      if (method !== undefined && results.length === before) throw noTests(`${className} has no test ${method}.`);
    }
  }
  return results;
}

function chooseTests(index: ClassIndex, classPath: readonly InputSource[], options: TestOptions): Choice[] {
  const names = sourceNamesOf(options.mapping);
  const found = findTestClasses(index);
  if (!options.classes?.length) {
    if (found.length === 0) throw noTests(`No class in ${namesOf(classPath)} has a JUnit test.`);
    return found.map(({ def, framework }) => ({ className: names.type(def.descriptor), framework }));
  }
  return options.classes.map((text) => {
    const [className, method] = text.split(/#(.*)/s);
    const def = index.find(names.obfuscated(descriptorOfName(className))) ?? requireClass(classPath, className);
    const framework = found.find((each) => each.def === def)?.framework;
    const isSuite = def.annotations().some(({ type }) => type === "Lorg/junit/runner/RunWith;");
    if (!framework && !isSuite) throw noTests(`${className} has no JUnit test.`);
    return { className: names.type(def.descriptor), method, framework };
  });
}

const noTests = (problem: string): InputError =>
  new InputError("no-tests", {
    problem,
    remedy:
      "Pass the test APK or the compiled tests too. A test is a method with org.junit.Test in a class that is not abstract.",
  });
