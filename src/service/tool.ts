import type { Vm } from "../runtime/vm.ts";

/**
 * A debugger, a profiler or a service. It is attached before the program's first instruction. What it returns is
 * called once the run has ended, however it did.
 */
export type Tool = (vm: Vm) => () => void | Promise<void>;
