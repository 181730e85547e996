// Starts the class library once, at build time, and saves the VM that results.
import { FixedLimit } from "../heap/sizing.ts";
import type { Host } from "../host/host.ts";
import { emitInterpreter } from "../interpreter/module.ts";
import { linkAhead } from "../interpreter/services.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { descriptorOfBinaryName } from "../runtime/classes/names.ts";
import type { Continuation } from "../runtime/guest-error.ts";
import { ClassState, MethodRecord } from "../runtime/layout.ts";
import type { Vm } from "../runtime/vm.ts";
import { assembleVm, IMAGE_BARRIER, type LibraryFiles } from "./boot.ts";
import { writeImage } from "./image-file.ts";

const HEAP_BYTES = 64 << 20;

export interface BootLists {
  /** The classes that every run should find initialised. */
  readonly preinit: readonly string[];
  /** The methods, as CLASS#NAME, that every run should find linked. */
  readonly prelink: readonly string[];
}

export function buildBootImage(library: LibraryFiles, { preinit, prelink }: BootLists, host: Host): Uint8Array {
  const code = emitInterpreter(IMAGE_BARRIER);
  const { vm, linker, interpreter } = assembleVm(
    {
      host: withoutVariation(host),
      library,
      classPath: [],
      sizing: new FixedLimit(HEAP_BYTES),
      maxHeapBytes: HEAP_BYTES,
      properties: {},
      jit: "off",
      isBuildingImage: true,
    },
    code,
  );
  vm.exceptions.createFallback();
  runBoot(vm, preinit);
  for (const method of prelink.flatMap((entry) => methodsNamed(vm, entry))) linkAhead(vm, interpreter.cells, method);

  vm.strings.keepAll();
  const classes = linker.table.all();
  for (const cls of classes) {
    if (!cls.loader.isBoot || cls.host) throw new Error(`${cls.name} was generated while the boot image was built.`);
    if (cls.state === ClassState.Failed) throw new Error(`${cls.name} failed to initialise.`);
    // What was hot during the boot is not hot in a run.
    for (const method of cls.methods) method.setWord(MethodRecord.Calls, 0);
  }
  const state = {
    heap: vm.heap.freeze(),
    classes: classes.map(({ descriptor, record }) => [descriptor, record] as const),
    literals: vm.strings.literals.save(),
    hashSeed: vm.monitors.hashSeed,
    fallbackErrorSlot: vm.exceptions.fallbackSlot,
    metadata: { start: vm.metadata.start, end: vm.metadata.top },
    roots: { start: vm.roots.start, end: vm.roots.top },
  };
  return writeImage(vm.views, state, code);
}

function methodsNamed({ linker }: Vm, entry: string): RuntimeMethod[] {
  const [className, name] = entry.split("#");
  const methods = linker.bootClass(descriptorOfBinaryName(className)).methods.filter((method) => method.name === name);
  if (methods.length === 0) throw new Error(`There is no method ${entry} to link.`);
  return methods;
}

function runBoot(vm: Vm, preinit: readonly string[]): void {
  const { scheduler, stack, linker } = vm;
  let isFinished = false;
  const initializeAll: Continuation = {
    returned() {
      stack.awaitIfInterrupted(initializeAll, () => {
        for (const name of preinit) vm.ensureInitialized(linker.bootClass(descriptorOfBinaryName(name)));
      });
      isFinished = true;
    },
  };
  scheduler.spawn(vm.guestEntry("boot"), [], { isDaemon: false, afterwards: initializeAll });
  scheduler.runUntilIdle();
  if (!isFinished || scheduler.threads.size > 0) throw new Error("The boot blocked, or started a thread.");
}

/** Whatever the boot took from the clock or from entropy would be the same in every run. */
function withoutVariation(host: Host): Host {
  const refuse = (what: string) => (): never => {
    throw new Error(`The boot image must not depend on ${what}.`);
  };
  return { ...host, now: refuse("the clock"), wallClockMs: refuse("the date"), randomBytes: refuse("entropy") };
}
