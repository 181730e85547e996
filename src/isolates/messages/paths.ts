/** At each end of a long path. */
const SHOWN_STEPS = 8;

/** As in "Job.owner.threads[2]". Each step brings its own dot or brackets. */
export function formatPath(root: string, steps: readonly string[]): string {
  const hidden = steps.length - 2 * SHOWN_STEPS;
  if (hidden <= 1) return root + steps.join("");
  return `${root}${steps.slice(0, SHOWN_STEPS).join("")} ... ${hidden} more ... ${steps.slice(-SHOWN_STEPS).join("")}`;
}
