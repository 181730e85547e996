// The running program that the debugger's and the service's inputs are sent to.
import { readFileSync } from "node:fs";
import { prepareLaunch } from "../../src/api/launch.ts";
import { bootLaunch } from "../../src/api/run.ts";
import { readInput } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import type { Vm } from "../../src/runtime/vm.ts";
import { library } from "../embed/guest.ts";
import { compileJava } from "../support/vms.ts";

const INPUTS_PER_VM = 500;
const STEPS_PER_TURN = 50;

export const jarOf = (name: string, ...flags: string[]): Promise<string> =>
  compileJava(new Map([[name, readFileSync(`test/fuzz/${name}`, "utf8")]]), ["-g", ...flags]);

export const QUIET_OPTIONS = {
  host: { ...nodeHost(), writeStdout() {}, writeStderr() {} },
  library,
  heap: { heapSizeBytes: 8 << 20 },
  seed: 1,
};

/** Starting a VM costs as much as many inputs, so they share one, until its program ends or one of them fails. */
export function sharingVm<Held extends { readonly vm: Vm }, Result>(
  start: () => Promise<Held>,
  read: (held: Held, bytes: Uint8Array) => Result | Promise<Result>,
): (bytes: Uint8Array) => Promise<Result> {
  let shared: { readonly held: Held; uses: number } | undefined;
  return async (bytes) => {
    const current = shared ?? { held: await start(), uses: 0 };
    shared = undefined;
    const result = await read(current.held, bytes);
    const { heap, scheduler } = current.held.vm;
    if (++current.uses < INPUTS_PER_VM && scheduler.exitCode === undefined) shared = current;
    else heap.verify();
    return result;
  };
}

/** `attach` comes before its first instruction. Afterwards `vm.scheduler.runUntilIdle` gives it one short turn. */
export async function startSubject(attach: (vm: Vm) => void = () => {}): Promise<Vm> {
  const input = Object.assign(readInput(await jarOf("Subject.java")), { keepsVariables: true });
  const options = { ...QUIET_OPTIONS, inputs: [input], switchInterval: STEPS_PER_TURN, compileThreshold: 3000 };
  const vm = bootLaunch(prepareLaunch(options), options);
  attach(vm);
  const args = [vm.strings.literal("Subject"), vm.objects.newArray(vm.linker.bootClass("[Ljava/lang/String;"), 0)];
  vm.scheduler.spawn(vm.guestEntry("main"), args, { isDaemon: false });
  vm.scheduler.sliceWatchers.add(() => vm.scheduler.pause());
  const rounds = (): number => {
    const cls = vm.linker.appLoader.classes.get("LSubject;");
    return cls ? vm.views.i32[cls.field("rounds").offset >> 2] : 0;
  };
  while (rounds() < 8) vm.scheduler.runUntilIdle();
  return vm;
}
