// `npm test [-- FILTER...]` builds, then runs the test files whose path contains a filter.
// `--no-build` skips the build; other options, such as --test-name-pattern=TEXT, go to node:test.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { BuildError, bundle } from "../support/bundle.js";

const args = process.argv.slice(2);
const filters = args.filter((arg) => !arg.startsWith("-"));
const nodeOptions = args.filter((arg) => arg.startsWith("-") && arg !== "--no-build");

const entryPoints = readdirSync("test", { recursive: true, encoding: "utf8" })
  .map((path) => join("test", path))
  .filter((path) => path.endsWith(".test.ts") && (filters.length === 0 || filters.some((part) => path.includes(part))));
if (entryPoints.length === 0) throw new BuildError(`No test file's path contains ${filters.join(" or ")}.`);

if (!args.includes("--no-build")) await (await import("../build/pipeline.ts")).buildAll();

const outdir = mkdtempSync(join(".cache", "tests-"));
try {
  // Tests run bundled, as the product does: that is what inlines `const enum`s and imported constants.
  const outputs = await bundle({ entryPoints, outdir, outbase: "test", packages: "external", sourcemap: "inline" });
  for (const output of outputs) {
    mkdirSync(dirname(output.path), { recursive: true });
    writeFileSync(output.path, output.contents);
  }
  const options = ["--test", "--test-reporter=spec", `--test-concurrency=${availableParallelism()}`, ...nodeOptions];
  const files = outputs.map((output) => output.path);
  const { status } = spawnSync(process.execPath, ["--enable-source-maps", ...options, ...files], { stdio: "inherit" });
  process.exitCode = status ?? 1;
} finally {
  rmSync(outdir, { recursive: true });
}
