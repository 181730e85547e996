// A stamp is a digest of the file that a class came from. Equal stamps mean equal classes, in any run.
import type { DexFile } from "../formats/dex/dex-file.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";

/** Of the library's classes, arrays and primitives, for which the build of dexheap answers. */
export const BUILT_IN = "";

const stamps = new WeakMap<DexFile, string | (() => string)>();

/** A function is not called until the stamp is needed. */
export function keepStamp(dex: DexFile, stamp: string | (() => string)): void {
  stamps.set(dex, stamp);
}

/** Undefined for a class that was made while the program ran. */
export function stampOf({ def }: RuntimeClass): string | undefined {
  if (def === undefined) return BUILT_IN;
  const known = stamps.get(def.dex);
  if (typeof known !== "function") return known;
  const stamp = known();
  stamps.set(def.dex, stamp);
  return stamp;
}
