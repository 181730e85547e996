import { Global, LockWord } from "../runtime/layout.ts";
import type { NativeTable } from "../runtime/natives.ts";
import { DEFAULT_SWITCH_INTERVAL, MAIN_STACK_BYTES, MIN_SWITCH_INTERVAL } from "../runtime/threads/scheduler.ts";
import { Vm, type VmOptions } from "../runtime/vm.ts";

export interface NewVmOptions extends Omit<VmOptions, "natives" | "stackBytes" | "switchInterval"> {
  readonly moreNatives?: NativeTable | undefined;
  readonly stackBytes?: number | undefined;
  readonly switchInterval?: number | undefined;
}

/** A VM with an empty memory, and as yet no linker and nothing to run code. */
export function newVm(options: NewVmOptions, natives: NativeTable): Vm {
  const vm = new Vm({
    ...options,
    natives: { ...natives, ...options.moreNatives },
    stackBytes: options.stackBytes ?? MAIN_STACK_BYTES,
    switchInterval: Math.max(MIN_SWITCH_INTERVAL, options.switchInterval ?? DEFAULT_SWITCH_INTERVAL),
  });
  if (options.charges?.compressesStrings === false) vm.views.i32[Global.PlainStringFlags >> 2] = LockWord.Padded;
  return vm;
}
