import { InputError } from "../../formats/errors.ts";

const HOUR_MS = 3_600_000;

/** `Date.now()` is an easy slip, and would let the collector take as long as it liked. */
export function checkDeadline(deadlineMs: number): void {
  if (typeof deadlineMs === "number" && (deadlineMs < performance.now() + HOUR_MS || deadlineMs === Infinity)) return;
  throw new InputError("bad-deadline", {
    problem: `The deadline ${deadlineMs} is no time within an hour of performance.now().`,
    remedy: "Pass performance.now() plus the milliseconds to spare, or Infinity.",
  });
}
