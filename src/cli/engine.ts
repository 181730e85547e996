// V8's settings for a process that is ours alone. They are set as late and as briefly as they can be: while any flag
// differs from its default, Node compiles each built-in module that it loads from source.
import { loadV8 } from "./builtins.ts";

const DEFAULT_TIERING_BUDGET = 1_800_000;
const MAX_TIERING_BUDGET = 2 ** 31 - 1;

/**
 * V8 charges a loop by its length, so the interpreter spends the usual budget within a hundred instructions, and a
 * process cannot exit until the optimisation that this starts is over. An instance keeps the budget that it began with.
 */
export function withLateOptimisation<T>(instantiate: () => T): T {
  loadV8().setFlagsFromString(`--wasm-tiering-budget=${MAX_TIERING_BUDGET}`);
  try {
    return instantiate();
  } finally {
    loadV8().setFlagsFromString(`--wasm-tiering-budget=${DEFAULT_TIERING_BUDGET}`);
  }
}
