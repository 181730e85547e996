// V8's settings for a process that is ours alone. They are set as late and as briefly as they can be: while any flag
// differs from its default, Node compiles each built-in module that it loads from source.
import type { Host } from "../host/host.ts";
import { loadV8 } from "./builtins.ts";

const DEFAULT_TIERING_BUDGET = 1_800_000;
const MAX_TIERING_BUDGET = 2 ** 31 - 1;
/** With its default of 920, V8 spends longer optimising our compilers than a short run spends in them. */
const MAX_INLINED_BYTES = 150;

export function withTunedEngine(host: Host): Host {
  return {
    ...host,
    startInterpreter: withLateOptimisation,
    prepareJit() {
      host.prepareJit();
      loadV8().setFlagsFromString(`--max-inlined-bytecode-size-cumulative=${MAX_INLINED_BYTES}`);
    },
  };
}

/**
 * V8 charges a loop by its length, so the interpreter spends the usual budget within a hundred instructions, and a
 * process cannot exit until the optimisation that this starts is over. An instance keeps the budget that it began with.
 */
function withLateOptimisation<T>(instantiate: () => T): T {
  loadV8().setFlagsFromString(`--wasm-tiering-budget=${MAX_TIERING_BUDGET}`);
  try {
    return instantiate();
  } finally {
    loadV8().setFlagsFromString(`--wasm-tiering-budget=${DEFAULT_TIERING_BUDGET}`);
  }
}
