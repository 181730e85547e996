import { type ClassSource, lastNameOf } from "../../runtime/classes/loader.ts";
import type { Vm } from "../../runtime/vm.ts";
import { perVm } from "./per-vm.ts";

const APP_DIRECTORY = "/data/app";
const FRAMEWORK_DIRECTORY = "/system/framework";

/**
 * Where the guest believes that each class path entry is. Only the last name of a host path shows, so that the guest
 * learns nothing of the host's directories.
 */
export class Locations {
  private readonly bySource = new Map<ClassSource, string>();
  private readonly byPath = new Map<string, ClassSource>();

  constructor(vm: Vm) {
    vm.linker.bootLoader.sources.forEach((source, index) => {
      this.add(source, `${FRAMEWORK_DIRECTORY}/core${index || ""}.jar`);
    });
    for (const source of vm.linker.appLoader.sources) this.add(source, `${APP_DIRECTORY}/${lastNameOf(source.name)}`);
  }

  /** A source that the guest opened itself is named by its path in the guest's files. */
  of(source: ClassSource): string {
    return this.bySource.get(source) ?? this.add(source, source.name);
  }

  sourceAt(path: string): ClassSource | undefined {
    return this.byPath.get(path);
  }

  private add(source: ClassSource, wanted: string): string {
    let path = wanted;
    for (let copy = 2; this.byPath.has(path); copy++) path = wanted.replace(/[^/]*$/, (name) => `${copy}-${name}`);
    this.bySource.set(source, path);
    this.byPath.set(path, source);
    return path;
  }
}

export const locationsOf = perVm((vm) => new Locations(vm));
