import type { Outcome } from "../../scripts/support/process.ts";

export type Expected = Pick<Outcome, "stdout" | "exit">;

const STDERR_LINES = 12;

/** Says where an outcome first departs from what was expected, or returns undefined if it does not. */
export function differenceFrom(expected: Expected, actual: Outcome): string | undefined {
  const [wanted, got] = [expected.stdout.split(/\r?\n/), actual.stdout.split(/\r?\n/)];
  const line = (wanted.length > got.length ? wanted : got).findIndex((_, index) => wanted[index] !== got[index]);
  const findings: string[] = [];
  if (actual.exit !== expected.exit) findings.push(`exit ${actual.exit}, expected ${expected.exit}`);
  if (line >= 0) {
    findings.push(`line ${line + 1}, expected: ${wanted[line] ?? "(end of output)"}`);
    findings.push(`line ${line + 1},  printed: ${got[line] ?? "(end of output)"}`);
  }
  if (findings.length === 0) return undefined;
  const stderr = actual.stderr.split("\n").filter(Boolean).slice(0, STDERR_LINES);
  return [...findings, ...stderr.map((text) => `stderr: ${text}`)].join("\n");
}
