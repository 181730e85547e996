import type { ClassDef } from "../../formats/dex/dex-file.ts";
import type { Address } from "../../heap/views.ts";
import type { RuntimeClass } from "./class.ts";

/** One entry of a class path. */
export interface ClassSource {
  readonly name: string;
  /** The file itself, if it is one. The guest can read it. */
  readonly bytes?: Uint8Array | undefined;
  /** In place of `bytes`, where they are to be had only on demand. */
  readonly file?: { readonly sizeBytes: number; readonly load: () => Uint8Array } | undefined;
  findClass(descriptor: string): ClassDef | undefined;
  /** Descriptors. */
  classNames(): Iterable<string>;
  resource(path: string): Uint8Array | undefined;
  resourceNames(): Iterable<string>;
}

/** All that a guest may learn of a host's path. */
export const lastNameOf = (path: string): string =>
  path.split(/[/\\]/).findLast((name) => !/^\.*$/.test(name)) ?? "classes";

/** The VM's side of a class loader. Loaders and their classes are never unloaded. */
export class Loader {
  /** Every class that this loader has defined or been asked for, by descriptor. */
  readonly classes = new Map<string, RuntimeClass>();
  /** The descriptors for which the guest's `loadClass` gave the VM no class. */
  readonly missing = new Set<string>();
  readonly sources: ClassSource[] = [];
  /** The root that holds the ClassLoader object. The boot loader has none. */
  slot: Address = 0;

  constructor(
    readonly id: number,
    readonly parent: Loader | undefined,
    /** True if it asks its parent and then its sources, so that the VM need not call its `loadClass`. */
    readonly isStandard: boolean,
  ) {}

  get isBoot(): boolean {
    return this.id === 0;
  }
}
