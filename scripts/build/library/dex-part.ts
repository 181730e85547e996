// All the code that decides what becomes of an unchanged JDK class. The hash of its bundle is the key of those classes.
import { convertClasses } from "../../../src/dexer/convert.ts";
import type { ClassFile } from "../../../src/formats/classfile/model.ts";
import { readClassFile } from "../../../src/formats/classfile/reader.ts";
import { type Uses, usesOf } from "./link-check.ts";

export interface DexPart {
  dexFiles: Uint8Array[];
  uses: [className: string, uses: Uses][];
}

export function usesByClass(classes: readonly ClassFile[]): DexPart["uses"] {
  return classes.map((cls) => [cls.name, usesOf(cls)]);
}

export function convertPart(classes: readonly ClassFile[]): DexPart {
  return { dexFiles: convertClasses(classes).dexFiles, uses: usesByClass(classes) };
}

export function convertUnchanged(names: readonly string[], bytesOf: ReadonlyMap<string, Uint8Array>): DexPart {
  return convertPart(names.map((name) => readClassFile(name, bytesOf.get(name)!)));
}
