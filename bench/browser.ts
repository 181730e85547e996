// Times the playground in Chromium: its first result, and programs beside the same runs in Node.
//   node scripts/run.js bench/browser.ts [--dir DIRECTORY] [--iterations N] [NAME...]
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Browser, Page } from "playwright-core";
import { BuildError } from "../scripts/support/bundle.js";
import { librariesOf, readText, readWords } from "../test/corpus/cases.ts";
import { launchBrowser, NEEDS_BROWSER } from "../test/support/browser.ts";
import { runDexheap } from "../test/support/vms.ts";
import { resultOf, servePlayground } from "../test/web/playground.ts";
import { ARGUMENTS_FILE, classesOf, timingOf } from "./programs.ts";
import { geometricMean, median } from "./statistics.ts";

const LOADS = 3;
const MAX_FIRST_RESULT_MS = 2000;
const MAX_RATIO = 1.3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { dir: { type: "string", default: "../shared/corpus/bench" }, iterations: { type: "string", default: "4" } },
});

/** Runs in the page, whose clock starts with the navigation. */
function noteTimes(): void {
  const times: Record<string, number> = {};
  Object.assign(window, { times });
  new MutationObserver(() => {
    if (document.querySelector("#output span")) times.output ??= performance.now();
    if (document.querySelector('#results[aria-busy="false"]')) times.end ??= performance.now();
  }).observe(document, { subtree: true, childList: true, attributes: true });
}

/** Runs in the page, which sees the end sooner than polling from outside would. */
function timeRun(): Promise<number> {
  const startMs = performance.now();
  document.getElementById("run")!.click();
  const results = document.getElementById("results")!;
  return new Promise((resolve) => {
    const check = (): unknown => results.ariaBusy === "false" && resolve(performance.now() - startMs);
    new MutationObserver(check).observe(results, { attributes: true });
  });
}

/** Each load has an empty cache. The page opens on an example, which sleeps for 0.4 s so that it can be watched. */
async function timeFirstResult(browser: Browser, url: string): Promise<void> {
  const loads: { output: number; end: number }[] = [];
  while (loads.length < LOADS) {
    const page = await browser.newPage();
    await page.addInitScript(noteTimes);
    await page.goto(url);
    const { status } = await resultOf(page);
    if (!status.startsWith("Finished")) throw new BuildError(status);
    loads.push(await page.evaluate("times"));
    await page.close();
  }
  const [output, end] = (["output", "end"] as const).map((key) => Math.round(median(loads.map((load) => load[key]))));
  console.log(`First example: output after ${output} ms, finished after ${end} ms (median of ${LOADS} loads).`);
  console.log(`${end <= MAX_FIRST_RESULT_MS ? "Met" : "MISSED"}: the first result within ${MAX_FIRST_RESULT_MS} ms.\n`);
}

/** Both run on the default device, and the page draws the heap as it always does. Returns the ratios of the times. */
async function timeProgram(page: Page, directory: string, name: string): Promise<{ whole: number; warm: number }> {
  const classPath = [await classesOf(directory, false), ...librariesOf(directory)];
  const args = [...readWords(directory, ARGUMENTS_FILE)!.slice(0, -1), values.iterations];
  const nodeStartMs = performance.now();
  const inNode = await runDexheap({ classPath, mainClass: "Main", args });
  const nodeMs = performance.now() - nodeStartMs;

  await page.setInputFiles("#picker", classPath);
  await page.keyboard.press("Escape");
  await page.fill("#mainClass", "Main");
  await page.fill("#args", args.join(" "));
  const pageMs = await page.evaluate(timeRun);
  const inPage = await resultOf(page);

  const expected = readText(directory, "bench-expected.txt") ?? inNode.stdout;
  if (inPage.stdout !== expected || inNode.stdout !== expected) throw new BuildError(`${name}: ${inPage.status}`);
  const [nodeWarmMs, pageWarmMs] = [inNode, inPage].map(({ stderr }) => timingOf(stderr)!.warmMs);
  const ratios = { whole: pageMs / nodeMs, warm: pageWarmMs / nodeWarmMs };
  const [wholeTimes, warmTimes] = [[nodeMs, pageMs].map(Math.round), [nodeWarmMs, pageWarmMs]];
  printRow(name, [...wholeTimes, ratios.whole.toFixed(2), ...warmTimes, ratios.warm.toFixed(2)]);
  return ratios;
}

const printRow = (name: string, cells: readonly unknown[]): void =>
  console.log(name.padEnd(18) + cells.map((cell) => String(cell).padStart(11)).join(""));

async function timePrograms(browser: Browser, url: string): Promise<void> {
  const names = readdirSync(values.dir).filter((name) => existsSync(join(values.dir, name, ARGUMENTS_FILE)));
  const page = await browser.newPage();
  await page.goto(url);
  printRow("ms", ["Node, run", "browser", "ratio", "Node, warm", "browser", "ratio"]);
  const ratios = [];
  for (const name of positionals.length > 0 ? positionals : names)
    ratios.push(await timeProgram(page, join(values.dir, name), name));
  const [whole, warm] = [
    geometricMean(ratios.map((each) => each.whole)),
    geometricMean(ratios.map((each) => each.warm)),
  ];
  printRow("geometric mean", ["", "", whole.toFixed(2), "", "", warm.toFixed(2)]);
  console.log(`${Math.max(whole, warm) <= MAX_RATIO ? "Met" : "MISSED"}: within ${MAX_RATIO} times Node.`);
}

if (NEEDS_BROWSER.skip) throw new BuildError("There is no chromium or google-chrome on the PATH.");
// A browser keeps no compiled code between runs.
process.env.DEXHEAP_CACHE = "off";
const server = await servePlayground();
const browser = await launchBrowser();
try {
  await timeFirstResult(browser, server.url);
  await timePrograms(browser, server.url);
} finally {
  await browser.close();
  server.close();
}
