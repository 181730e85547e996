// Times fit, compare and test on one thread and with their pool, and checks that the answers are the same.
// Usage: node scripts/run.js bench/jobs.ts [CASE...]
import { readFileSync } from "node:fs";
import { compileJava } from "../scripts/build/jdk/compile.ts";
import { runProcess } from "../scripts/support/process.ts";
import { CLI } from "../scripts/support/product.ts";

const JUNIT = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];
const TESTED_SHAPES = ["map", "builder", "trees", "stream", "buffers", "phases", "random", "pipeline"];
/** What a clock decides. */
const TIMED_FIELDS = /Ms$|^pauses$|^collections$|^copiedBytes$|^fragmentation$|[fF]ootprintBytes$/;

const testOf = (shape: string): [string, string] => [
  `${shape}Test.java`,
  `public class ${shape}Test { @org.junit.Test public void runs() { try { Shapes.${shape}(Integer.getInteger("n")); } catch (Exception e) { throw new Error(e); } } }`,
];
const sources = new Map([["Shapes.java", readFileSync("test/fit/Shapes.java", "utf8")], ...TESTED_SHAPES.map(testOf)]);
const jar = await compileJava(sources, ["-g", "-cp", JUNIT.join(":")]);

const CASES: Record<string, string[]> = {
  "fit-brief": ["fit", "--", "map", "10000"],
  "fit-map": ["fit", "--", "map", "1500000"],
  "fit-soft": ["fit", "--", "soft", "2000000"],
  "fit-adaptive": ["fit", "--", "fallback", "600000"],
  compare: ["compare", "--", "cache", "100000"],
  "test-brief": ["test", ...JUNIT, "-Dn=100"],
  test: ["test", ...JUNIT, "-Dn=250000"],
};

async function timed([command, ...rest]: string[], flags: string[]): Promise<[seconds: number, answer: string]> {
  const startMs = performance.now();
  const { stdout, stderr } = await runProcess(process.execPath, [CLI, command, "--json", ...flags, jar, ...rest]);
  if (stdout === "") throw new Error(stderr);
  const answer = JSON.stringify(JSON.parse(stdout), (key, value) => (TIMED_FIELDS.test(key) ? undefined : value));
  return [(performance.now() - startMs) / 1000, answer];
}

console.log("| case | --jobs 1, s | default, s | speed-up | same answer |\n|---|--:|--:|--:|---|");
const chosen = process.argv.slice(2);
for (const [name, args] of Object.entries(CASES)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  // The first run fills the cache.
  await timed(args, ["--jobs=1"]);
  const [[alone, expected], [pooled, answer]] = [await timed(args, ["--jobs=1"]), await timed(args, [])];
  if (answer !== expected) process.exitCode = 1;
  const figures = [alone, pooled, alone / pooled].map((figure) => figure.toFixed(2));
  console.log(`| ${[name, ...figures, answer === expected ? "yes" : "NO"].join(" | ")} |`);
}
