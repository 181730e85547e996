// V8's settings for a process that is ours alone. They are set as late and as briefly as they can be: while any flag
// differs from its default, Node compiles each built-in module that it loads from source.
import type { Host } from "../host/host.ts";
import { loadCrypto, loadV8 } from "./builtins.ts";

/** By V8's major version. Others are left alone, as V8 complains on stderr of a flag that it lacks. */
const DEFAULT_TIERING_BUDGETS: Partial<Record<number, number>> = {
  11: 1_800_000,
  12: 13_000_000,
  13: 13_000_000,
  14: 13_000_000,
};
const MAX_TIERING_BUDGET = 2 ** 31 - 1;

const FLAGS_WHILE_BUSY = [
  // With its default of 920, V8 spends longer optimising our compilers than a short run spends in them.
  "--max-inlined-bytecode-size-cumulative=150",
  // A scavenge waits for its helpers, which wait for the cores that V8's compilers have.
  "--no-parallel-scavenge",
];

/** Beside a heap this small, the 30 MB that V8's young generation would grow to matter more than a twentieth of a run's time. */
const SMALL_HEAP_BYTES = 64 << 20;
const FIXED_YOUNG_GENERATION = "--semi-space-growth-factor=1";

/** Optimising every warm function of the linker takes the core that Wasm needs. Later versions lack the flag. */
const LATE_SCRIPT_OPTIMISATION = { version: 11, flag: "--interrupt-budget=350000" };

export interface Workload {
  /** Whether it converts or verifies an archive's classes, and so gains by the settings before the JIT starts. */
  readonly startsBusy?: boolean;
  readonly heapBytes?: number | undefined;
}

export function withTunedEngine(host: Host, { startsBusy, heapBytes = Number.POSITIVE_INFINITY }: Workload = {}): Host {
  const version = Number.parseInt(process.versions.v8, 10);
  const usualBudget = DEFAULT_TIERING_BUDGETS[version];
  if (usualBudget === undefined) return host;
  function prepareJit(): void {
    host.prepareJit();
    for (const flag of FLAGS_WHILE_BUSY) loadV8().setFlagsFromString(flag);
    if (version === LATE_SCRIPT_OPTIMISATION.version) loadV8().setFlagsFromString(LATE_SCRIPT_OPTIMISATION.flag);
    if (heapBytes <= SMALL_HEAP_BYTES) loadV8().setFlagsFromString(FIXED_YOUNG_GENERATION);
  }
  return {
    ...host,
    prepareJit,
    startInterpreter(instantiate) {
      // First, as the interpreter is slower with the JIT's branch hints.
      const instance = withLateOptimisation(instantiate, usualBudget);
      if (startsBusy) {
        // The cache is about to need it.
        loadCrypto();
        prepareJit();
      }
      return instance;
    },
  };
}

/**
 * V8 charges a loop by its length, so the interpreter spends the usual budget almost at once, and a process cannot
 * exit until the optimisation that this starts is over. An instance keeps the budget that it began with.
 */
function withLateOptimisation<T>(instantiate: () => T, usualBudget: number): T {
  loadV8().setFlagsFromString(`--wasm-tiering-budget=${MAX_TIERING_BUDGET}`);
  try {
    return instantiate();
  } finally {
    loadV8().setFlagsFromString(`--wasm-tiering-budget=${usualBudget}`);
  }
}
