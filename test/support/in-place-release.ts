// Compiles a program ahead of time and runs that code in the same VM: a release build, less its image and its bundle.
import type { Launch } from "../../src/api/launch.ts";
import { bootLaunch, type ExecutionOptions } from "../../src/api/run.ts";
import type { GraphObserver } from "../../src/compiler/pipeline.ts";
import { compileRelease } from "../../src/compiler/release/compile-release.ts";
import { UnsupportedError } from "../../src/formats/errors.ts";
import { findReachable } from "../../src/linker/reachability/find-reachable.ts";
import { descriptorOfBinaryName } from "../../src/runtime/classes/names.ts";
import { Precompiled } from "../../src/runtime/precompiled/precompiled.ts";

export function precompileInPlace(launch: Launch, options: ExecutionOptions, observe?: GraphObserver) {
  const vm = bootLaunch(launch, { ...options, jit: "off" });
  const { world } = findReachable(vm, {
    keep: [],
    entries: ({ world }) => [
      vm.guestEntry("main"),
      world.find(descriptorOfBinaryName(launch.mainClass))!.method("main"),
    ],
  });
  const parts = compileRelease(vm, world, observe);
  const partsRead = new Set<number>();
  const readPart = (part: number) => {
    partsRead.add(part);
    return parts[part].slice();
  };
  const code = new Precompiled(vm, readPart, {
    method: (method) => new UnsupportedError(`left out: ${method}`),
    position: ({ method, index }) => new UnsupportedError(`left out: ${method}@${index}`),
  });
  vm.interpreter = vm.compiledFrames = code;
  for (const name of ["referencesAt", "handlerAt", "takesException", "lineAt", "describeNullAccess"] as const) {
    Object.assign(vm.linker, { [name]: code.tables[name].bind(code.tables) });
  }
  return { vm, parts, partsRead };
}
