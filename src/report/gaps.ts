import type { CheckReport, Lack, Verification } from "../analysis/code/check-report.ts";
import { oneLine, textTable } from "./text-table.ts";
import { formatCount } from "./units.ts";

const SECTIONS = [
  ["classes", "Classes that dexheap lacks"],
  ["methods", "Methods that dexheap lacks"],
  ["fields", "Fields that dexheap lacks"],
  ["nativeLibraries", "Native libraries, which dexheap does not run"],
  ["nativeMethods", "Native methods, which need a replacement from a script"],
] as const;

export const countGaps = (report: CheckReport): number => SECTIONS.reduce((sum, [key]) => sum + report[key].length, 0);

/** Shows the first `top` of each list. */
export function formatCheck(report: CheckReport, top: number): string {
  const section = (title: string, lacks: readonly Lack[]): string => {
    if (lacks.length === 0) return "";
    const columns = [
      { title: "Uses", isNumeric: true, cell: ({ uses }: Lack) => formatCount(uses) },
      { title: "Name", cell: ({ name, usedBy }: Lack) => `${name}  <-  ${usedBy[0].split("(")[0]}` },
    ];
    return `\n${title} (${formatCount(lacks.length)})\n${textTable(columns, lacks.slice(0, top))}${more(lacks.length - top)}`;
  };
  const verdict =
    countGaps(report) === 0
      ? "They name nothing that dexheap lacks."
      : "A gap stops a run, with exit code 69, only if the code that names it is executed.";
  return [
    `${formatCount(report.reachableMethods)} methods can be reached from ${oneLine(report.entry)}. ${verdict}\n`,
    ...SECTIONS.map(([key, title]) => section(title, report[key])),
    section("In neither these files nor Android", report.notOnClassPath),
    report.verification ? formatVerification(report.verification, top) : "",
  ].join("");
}

function formatVerification({ classes, verified, unloadable, rejected }: Verification, top: number): string {
  const list = (lines: readonly string[]): string =>
    lines
      .slice(0, top)
      .map((line) => `  ${oneLine(line)}\n`)
      .join("") + more(lines.length - top);
  return (
    `\n${formatCount(verified)} of ${formatCount(classes)} classes verify; ${formatCount(unloadable.length)} ` +
    `extend a missing class; ${formatCount(rejected.length)} are rejected.\n` +
    list(rejected.map(({ name, error }) => `${name}: ${error}`)) +
    list(unloadable.map(({ name, missing }) => `${name} needs ${missing}`))
  );
}

const more = (count: number): string => (count > 0 ? `  and ${formatCount(count)} more: see --top or --json\n` : "");
