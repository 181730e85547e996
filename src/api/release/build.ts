// Makes a release build: one module that holds a program, compiled, with the part of dexheap that runs it.
import { compileRelease } from "../../compiler/release/compile-release.ts";
import { protoOf } from "../../formats/classfile/descriptors.ts";
import { InputError, UnsupportedError } from "../../formats/errors.ts";
import type { Host } from "../../host/host.ts";
import { findReachable, type Program } from "../../linker/reachability/find-reachable.ts";
import { isFailure, orFailure } from "../../linker/reachability/world.ts";
import type { Exposure } from "../../linker/reflection/exposure.ts";
import { knownMethodsOf } from "../../linker/release/describe-classes.ts";
import { findMethod } from "../../linker/resolution.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { descriptorOfBinaryName } from "../../runtime/classes/names.ts";
import type { LibraryFiles } from "../boot.ts";
import { openInput } from "../inputs/class-path.ts";
import type { Input } from "../inputs/input.ts";
import { chooseMainClass } from "../inputs/main-class.ts";
import { bindProcess, type DeviceOptions } from "../launch.ts";
import { bootLaunch, type ExecutionOptions } from "../run.ts";
import { declarationsOf } from "./declarations.ts";
import { type Export, findExports, keepForExports } from "./exports.ts";
import { prepareImage, saveImage } from "./memory-image.ts";
import { moduleText } from "./module-text.ts";
import { FIXED_OPTIONS, type FixedOptions, type Manifest } from "./payload.ts";
import { saveSources } from "./sources.ts";

export interface BuildOptions extends DeviceOptions, FixedOptions {
  /** The class path. The first definition of a class wins. */
  readonly inputs: readonly Input[];
  readonly library: LibraryFiles;
  /** No guest code runs, so the build takes only the clock from it. */
  readonly host: Host;
  /** By default the manifest's, else the only class with a main method. A build that has exports needs none. */
  readonly mainClass?: string | undefined;
  /** "off" leaves out the optimised code: the build is quicker and smaller, and the program slower. */
  readonly jit?: ExecutionOptions["jit"];
  /** What reflection needs, as `--keep` takes it. */
  readonly keep?: readonly string[] | undefined;
  /** Static methods, as `--export` takes them. */
  readonly exports?: readonly string[] | undefined;
}

export interface ReleaseBuild {
  /** The text of an ES module that imports nothing but Node's own modules, and those only in Node. */
  readonly module: string;
  /** Its TypeScript declarations. */
  readonly declarations: string;
  readonly classCount: number;
  readonly methodCount: number;
  readonly warnings: readonly string[];
  /** The calls that lead from an entry point to a method, given as CLASS.NAME. Empty if the build does not have it. */
  whyKept(method: string): string[];
}

export function buildRelease(options: BuildOptions): ReleaseBuild {
  const { library, host, keep = [], exports: wanted = [] } = options;
  const classPath = options.inputs.map(openInput);
  const { runtime, warnings, ...binding } = bindProcess(classPath, options);
  const isLibrary = wanted.length > 0 && options.mainClass === undefined;
  const mainClass = isLibrary ? undefined : chooseMainClass(classPath, options.mainClass);
  const fixed: FixedOptions = Object.fromEntries(
    [...FIXED_OPTIONS, "collector" as const].map((key) => [key, options[key]]),
  );
  const vm = bootLaunch(
    { ...binding, runtime, warnings, classPath },
    { ...fixed, library, host, jit: "off", verboseGc: false },
  );
  let exports: Export[] = [];
  const program = findReachable(vm, {
    keep,
    entries(exposure) {
      exports = findExports(exposure, classPath, wanted);
      if (exports.length > 0) keepForExports(exposure, exports);
      return mainClass === undefined ? [] : mainEntries(exposure, mainClass);
    },
  });

  const marks = prepareImage(program);
  const parts = compileRelease(vm, program.world, undefined, options.jit !== "off");
  const addPart = (bytes: Uint8Array): number => parts.push(bytes) - 1;
  const known = knownMethodsOf(program);
  const { state, wasm } = saveImage(program, known, marks);
  const { sources, descriptions } = saveSources(program, known, addPart);
  const manifest: Manifest = {
    mainClass,
    binding,
    options: fixed,
    state,
    sources,
    proxies: Object.fromEntries([...program.proxies.classes].map(([key, cls]) => [key, cls.record])),
    memoryPart: addPart(wasm),
    descriptionsPart: addPart(new TextEncoder().encode(descriptions)),
  };
  return {
    module: moduleText(library, { manifest, parts, exports, reachedNames: program.world.reachedNames.all }),
    declarations: declarationsOf(mainClass !== undefined, exports),
    classCount: program.world.classes.size,
    methodCount: program.world.methods.size,
    warnings,
    whyKept: (method) => whyKept(program, method),
  };
}

function mainEntries({ world }: Exposure, mainClass: string): RuntimeMethod[] {
  const { vm } = world;
  const descriptor = descriptorOfBinaryName(mainClass);
  const cls = orFailure(() => vm.linker.loadClass(descriptor, vm.linker.appLoader));
  if (cls instanceof UnsupportedError) throw cls;
  const main = isFailure(cls) ? undefined : findMethod(cls, { name: "main", proto: protoOf("([Ljava/lang/String;)V") });
  if (isFailure(cls) || !main?.isStatic) {
    throw new InputError("main-unusable", {
      problem: `${mainClass} cannot be started: ${isFailure(cls) ? cls.message : "it has no static main(String[])"}.`,
      remedy: "Put every class that it extends or implements on the class path, or name another with --main.",
    });
  }
  world.initialize(cls);
  return [vm.guestEntry("main"), main];
}

function whyKept({ world }: Program, name: string): string[] {
  const chain: string[] = [];
  let method = [...world.methods].find(({ qualifiedName }) => qualifiedName === name.replace("#", "."));
  for (; method; method = world.causes.get(method)) chain.unshift(method.toString());
  return chain;
}
