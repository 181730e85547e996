// Wires the layers into a VM.

import { debugOptions, type JitDebugMode } from "../compiler/debugging.ts";
import { WasmJit } from "../compiler/jit.ts";
import type { CodeStore } from "../compiler/stored/stored-unit.ts";
import type { FileTree } from "../formats/apk/file-tree.ts";
import type { Barrier } from "../heap/collectors/collector.ts";
import { WasmInterpreter } from "../interpreter/interpreter.ts";
import { emitInterpreter, type InterpreterCode } from "../interpreter/module.ts";
import { DexLinker } from "../linker/linker.ts";
import { DEX_NATIVES } from "../natives/dex-natives.ts";
import { INVOKE_NATIVES } from "../natives/invoke/index.ts";
import { IO_NATIVES } from "../natives/io/index.ts";
import { ZLIB_NATIVES } from "../natives/io/zip/zlib-natives.ts";
import { langNatives } from "../natives/lang/index.ts";
import { padClass } from "../runtime/classes/charges.ts";
import type { ClassSource } from "../runtime/classes/loader.ts";
import type { Vm } from "../runtime/vm.ts";
import { type BootImage, readImage } from "./image-file.ts";
import { openInput } from "./inputs/class-path.ts";
import { librarySource, partReaderOf } from "./inputs/library-source.ts";
import { type NewVmOptions, newVm } from "./new-vm.ts";

/** What the build writes to dist/library: classes*.dex, packages.json, resources.zip and boot.image. */
export type LibraryFiles = FileTree;

export interface BootOptions extends NewVmOptions {
  readonly library: LibraryFiles;
  readonly classPath: readonly ClassSource[];
  readonly jit: "on" | "off" | "eager";
  readonly compileThreshold?: number | undefined;
  /** Where compiled code is kept for other VMs. `variant` differs between VMs that would compile differently. */
  readonly openCodeStore?: ((variant: string) => CodeStore) | undefined;
  readonly debugJit?: JitDebugMode | undefined;
}

/** The barrier of the interpreter that the boot image holds. For any other, a run emits its own. */
export const IMAGE_BARRIER: Barrier = "card";

/** A VM whose class library has started, ready for `runMain`. */
export function bootVm(options: BootOptions): Vm {
  const image = readImage(partReaderOf(options.library, "boot.image"));
  const barrier = options.collector?.traits.barrier ?? IMAGE_BARRIER;
  return assembleVm(options, barrier === IMAGE_BARRIER ? image.interpreter : emitInterpreter(barrier), image).vm;
}

/** Without an image, no guest code has run yet. */
export function assembleVm(
  options: BootOptions,
  code: InterpreterCode,
  image?: BootImage,
): { vm: Vm; linker: DexLinker; interpreter: WasmInterpreter } {
  const vm: Vm = newVm(options, {
    ...langNatives((name, bytes) => openInput({ name, bytes, keepsVariables: vm.debugger !== undefined })),
    ...IO_NATIVES,
    ...ZLIB_NATIVES,
    ...INVOKE_NATIVES,
    ...DEX_NATIVES,
  });
  if (image) restore(vm, image);
  const linker = new DexLinker(vm, librarySource(options.library), options.classPath, image?.state.classes ?? []);
  vm.linker = linker;
  if (options.charges?.baseBytesOf) for (const cls of linker.table.all()) padClass(cls, options.charges);
  const interpreter = new WasmInterpreter(vm, code);
  vm.interpreter = interpreter;
  if (options.jit !== "off") {
    vm.compiledFrames = vm.jit = new WasmJit(vm, interpreter, {
      isEager: options.jit === "eager",
      warmCalls: options.compileThreshold,
      openStore: options.openCodeStore,
      ...debugOptions(options.debugJit, vm.host),
    });
  }
  return { vm, linker, interpreter };
}

function restore(vm: Vm, image: BootImage): void {
  const { state } = image;
  image.restore(vm.views);
  vm.heap.adoptImage(state.heap);
  vm.metadata.top = state.metadata.end;
  vm.roots.top = state.roots.end;
  vm.monitors.hashSeed = state.hashSeed;
  vm.exceptions.fallbackSlot = state.fallbackErrorSlot;
  vm.strings.literals.restore(state.literals);
}
