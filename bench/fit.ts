// Checks fit's answers with `run`, and times it beside a plain run and beside bisecting HotSpot's -Xmx.
// Usage: node scripts/run.js bench/fit.ts [SIZE] [SHAPE...]
import { readFileSync } from "node:fs";
import { findJdk } from "../scripts/build/jdk/find.ts";
import { runProcess } from "../scripts/support/process.ts";
import { CLI } from "../scripts/support/product.ts";
import { nextBelow } from "../src/analysis/fit/precision.ts";
import { KB, MB } from "../src/android/sizes.ts";
import { compileJava } from "../test/support/vms.ts";

const SHAPES = ["map", "builder", "trees", "stream", "cache", "buffers", "phases", "random", "pipeline", "soft"];
const HOTSPOT_RANGE = [2 * MB, 512 * MB];

const [size = "500000", ...chosen] = process.argv.slice(2);
const jar = await compileJava(new Map([["Shapes.java", readFileSync("test/fit/Shapes.java", "utf8")]]), ["-g"]);

/** Seconds of CPU that finished children have used, where the system tells; else seconds on the clock. */
function secondsSoFar(): number {
  if (process.platform !== "linux") return performance.now() / 1000;
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

async function timed<Result>(work: () => Promise<Result>): Promise<[seconds: number, result: Result]> {
  const start = secondsSoFar();
  const result = await work();
  return [secondsSoFar() - start, result];
}

const dexheap = (command: string, shape: string, ...flags: string[]) =>
  runProcess(process.execPath, [CLI, command, jar, ...flags, "--", shape, size]);

async function bisectHotSpot(shape: string): Promise<void> {
  let [low, high] = HOTSPOT_RANGE;
  while (low < nextBelow(high)) {
    const middle = Math.round(Math.sqrt(low * high) / KB) * KB;
    const { exit } = await runProcess(findJdk().java, [`-Xmx${middle / KB}k`, "-cp", jar, "Shapes", shape, size]);
    if (exit === 0) high = middle;
    else low = middle;
  }
}

console.log("| shape | MB | runs | confirmed | fit s | ÷ run | ÷ HotSpot bisect |\n|---|--:|--:|---|--:|--:|--:|");
for (const shape of chosen.length > 0 ? chosen : SHAPES) {
  const [runSeconds] = await timed(() => dexheap("run", shape));
  const [fitSeconds, { stdout }] = await timed(() => dexheap("fit", shape, "--json"));
  const [bisectSeconds] = await timed(() => bisectHotSpot(shape));
  const { minHeapBytes, runs } = JSON.parse(stdout);
  const fits = async (bytes: number) =>
    bytes > 0 && (await dexheap("run", shape, "--seed", "0", `-Xmx${bytes}`)).exit === 0;
  const isConfirmed = (await fits(minHeapBytes)) && !(await fits(nextBelow(minHeapBytes)));
  if (!isConfirmed) process.exitCode = 1;
  const figures = [fitSeconds, fitSeconds / runSeconds, fitSeconds / bisectSeconds].map((value) => value.toFixed(2));
  console.log(
    `| ${[shape, (minHeapBytes / MB).toFixed(1), runs, isConfirmed ? "yes" : "NO", ...figures].join(" | ")} |`,
  );
}
