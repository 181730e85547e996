// Runs each AREA/Name.java below this directory in every mode. Its output and exit code must be HotSpot's, unless a
// Name.expected beside it holds the output. Comment lines `// flags:`, `// args:` and `// exit:` adjust the run.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { listFiles } from "../../scripts/support/files.ts";
import { readText } from "../corpus/cases.ts";
import { ANDROID_PACKAGES, androidJar } from "../support/android-jar.ts";
import { differenceFrom, type Expected } from "../support/compare.ts";
import { compileJava, type Launch, MODE_NAMES, runDexheap, runOracle } from "../support/vms.ts";

const ROOT = "test/programs";

for (const path of listFiles(ROOT, ".java")) {
  const name = path.slice(0, -".java".length);
  test(name, async () => {
    const source = readText(ROOT, path)!;
    const setting = (key: string): string[] =>
      source.match(new RegExp(`^// ${key}: (.*\\S)`, "m"))?.[1].split(" ") ?? [];
    const javacFlags = ["-parameters", ...(ANDROID_PACKAGES.test(source) ? ["-cp", await androidJar()] : [])];
    const jar = await compileJava(new Map([[basename(path), source]]), javacFlags);
    const launch: Launch = {
      classPath: [jar],
      mainClass: basename(name),
      flags: setting("flags"),
      args: setting("args"),
    };

    const expected: Expected = {
      stdout: readText(ROOT, `${name}.expected`) ?? "",
      exit: Number(setting("exit")[0] ?? 0),
    };
    if (!existsSync(join(ROOT, `${name}.expected`))) {
      const hotSpot = await runOracle({ ...launch, flags: launch.flags?.filter((flag) => /^-[XD]/.test(flag)) });
      assert.equal(hotSpot.exit, expected.exit, `HotSpot's exit code\n${hotSpot.stderr}`);
      expected.stdout = hotSpot.stdout;
    }
    assert.notEqual(expected.stdout, "", "A program that prints nothing checks nothing.");

    const outcomes = await Promise.all(MODE_NAMES.map((mode) => runDexheap(launch, mode)));
    const failures = outcomes.flatMap((outcome, index) => {
      const difference = differenceFrom(expected, outcome);
      return difference === undefined ? [] : [`In mode ${MODE_NAMES[index]}:\n${difference}`];
    });
    assert.ok(failures.length === 0, failures.join("\n"));
  });
}
