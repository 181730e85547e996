import { group } from "d3-array";
import type { Growth } from "../analysis/growth.ts";
import { fullNameOf, type TestResult } from "../analysis/tests/result.ts";
import { oneLine } from "./text-table.ts";
import { counted, formatBytes } from "./units.ts";

const MARKS = { passed: "ok", failed: "FAILED", skipped: "skipped", unsupported: "NOT SUPPORTED", limit: "CUT OFF" };
const MAX_FRAMES = 8;
const MAX_SITES = 3;
const FRAMEWORK_FRAME = /^\s+at (org\.junit|junit\.|androidx\.test|java\.lang\.reflect|dexheap\.)/;

const indented = (lines: readonly string[]): string =>
  lines.map((line) => `      ${line.replaceAll("\t", "  ")}\n`).join("");

export function formatTestResult(result: TestResult, showsDevice: boolean): string {
  const { outcome, peakBytes, error, stackTrace, sites = [] } = result;
  const peak = peakBytes === undefined ? "" : formatBytes(peakBytes);
  const name = oneLine(fullNameOf(result) + (showsDevice ? ` on ${result.device}` : ""));
  const head = `${MARKS[outcome].padEnd(7)} ${peak.padStart(9)}  ${name}\n`;
  if (error === undefined) return head;
  const frames = (stackTrace ?? "").slice(error.length).split("\n");
  const ownFrames = frames.filter((line) => line !== "" && !FRAMEWORK_FRAME.test(line)).slice(0, MAX_FRAMES);
  const isAboutMemory = stackTrace === undefined || error.includes("OutOfMemoryError");
  const holders = (isAboutMemory ? sites.slice(0, MAX_SITES) : []).map(({ bytes, method, file, line }) =>
    oneLine(`${formatBytes(bytes)} from ${method}${file ? ` (${file}:${line ?? "?"})` : ""}`),
  );
  return head + indented([...error.split(/\r\n?|\n/), ...ownFrames, ...holders]);
}

export function formatTestSummary(results: readonly TestResult[]): string {
  const counts = Object.entries(MARKS).flatMap(([outcome, mark]) => {
    const { length } = results.filter((result) => result.outcome === outcome);
    return length === 0 ? [] : `${length} ${outcome === "passed" ? outcome : mark.toLowerCase()}`;
  });
  return `\n${counted(results.length, "test")}${counts.length > 0 ? ": " : ""}${counts.join(", ")}.\n`;
}

export function formatGrowth(grown: readonly Growth[]): string {
  const change = ({ savedBytes, bytes }: Growth["sites"][number]): string =>
    `from ${formatBytes(savedBytes)} to ${formatBytes(bytes)}`;
  return grown
    .map(
      (each) =>
        `\n${oneLine(each.name)} grew ${change(each)}:\n${indented(each.sites.map((site) => `${oneLine(site.name)} ${change(site)}`))}`,
    )
    .join("");
}

/** XML 1.0 has no way to write most control characters, or half a surrogate pair. */
function escapeXml(text: string): string {
  return text
    .replace(
      /(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    )
    .replace(/[&<>"\n\r\t]/g, (special) => `&#${special.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number | undefined>, content = ""): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escapeXml(String(value))}"`,
  );
  return `<${name}${pairs.join("")}${content === "" ? "/>" : `>${content}</${name}>`}\n`;
}

/** The format of Ant's JUnit task, which CI servers read. There is a suite for each class on each device. */
export function junitXml(results: readonly TestResult[], showsDevice: boolean): string {
  const suites = group(results, ({ className, device }) => className + (showsDevice ? ` [${device}]` : ""));
  const totals = (members: readonly TestResult[]): Record<string, number> => {
    const count = (...outcomes: string[]): number => members.filter(({ outcome }) => outcomes.includes(outcome)).length;
    const time = members.reduce((sum, { timeMs }) => sum + timeMs, 0) / 1000;
    return {
      tests: members.length,
      failures: count("failed"),
      errors: count("unsupported", "limit"),
      skipped: count("skipped"),
      time,
    };
  };
  const testCase = (classname: string, { name, timeMs, outcome, error, stackTrace, peakBytes }: TestResult): string => {
    const tag = { passed: undefined, skipped: "skipped", failed: "failure", unsupported: "error", limit: "error" }[
      outcome
    ];
    const peak =
      peakBytes === undefined
        ? ""
        : element("properties", {}, element("property", { name: "peakBytes", value: peakBytes }));
    const message = outcome === "unsupported" ? `not supported: ${error}` : error;
    const verdict = tag ? element(tag, { message }, escapeXml(stackTrace ?? "").replaceAll("&#10;", "\n")) : "";
    return element("testcase", { name, classname, time: timeMs / 1000 }, peak + verdict);
  };
  const body = [...suites].map(([name, members]) =>
    element("testsuite", { name, ...totals(members) }, `\n${members.map((each) => testCase(name, each)).join("")}`),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totals(results), `\n${body.join("")}`)}`;
}
