import type { LiveSite } from "../fit/site-sampler.ts";

/** A true peak is above the reported one by at most the larger of these. */
export const PEAK_PRECISION = { share: 0.02, bytes: 64 * 1024 };

export interface TestResult {
  readonly device: string;
  readonly className: string;
  /** "(class)" for what went wrong outside any one test. */
  readonly name: string;
  /** "unsupported" and "limit" say nothing about the test: dexheap lacked something, or cut it off. */
  readonly outcome: "passed" | "failed" | "skipped" | "unsupported" | "limit";
  readonly timeMs: number;
  /** The most that was live at once while it ran, JUnit's own objects included. */
  readonly peakBytes?: number;
  readonly budgetBytes?: number;
  /** What held that peak, the largest first. */
  readonly sites?: readonly LiveSite[];
  readonly error?: string;
  readonly stackTrace?: string;
}

export const fullNameOf = ({ className, name }: TestResult): string => `${className}#${name}`;
