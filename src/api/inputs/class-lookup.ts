// Finds the classes that users name.

import { dexPath } from "../../formats/apk/file-tree.ts";
import { classNameOf } from "../../formats/classfile/descriptors.ts";
import type { ClassDef } from "../../formats/dex/dex-file.ts";
import { InputError } from "../../formats/errors.ts";
import { binaryNameOf, descriptorOfBinaryName } from "../../runtime/classes/names.ts";
import type { InputSource } from "./input-source.ts";

const MAX_LISTED = 8;

/** Takes a name with dots or slashes, or as a descriptor. */
export function descriptorOfName(name: string): string {
  return descriptorOfBinaryName(name.endsWith(";") ? classNameOf(name) : name);
}

export function findClass(sources: readonly InputSource[], descriptor: string): ClassDef | undefined {
  for (const source of sources) {
    const found = source.findClass(descriptor);
    if (found !== undefined) return found;
  }
  return undefined;
}

export function requireClass(sources: readonly InputSource[], name: string): ClassDef {
  const found = findClass(sources, descriptorOfName(name));
  if (found !== undefined) return found;
  const simpleName = simpleNameOf(name.replace(/\.(class|java|kt)$/, ""));
  const similar = [...new Set(sources.flatMap((source) => source.classNames().map(binaryNameOf)))].filter(
    (other) => other !== name && [simpleName, `${simpleName}kt`].includes(simpleNameOf(other)),
  );
  throw new InputError("class-not-found", {
    problem: `Class ${name} is not in ${namesOf(sources)}.${sources.map(describeSkippedDex).join("")}`,
    remedy:
      similar.length > 0
        ? `Did you mean ${listNames(similar, " or ")}?`
        : "Give its full name, with its package, and the file or root directory that holds it.",
  });
}

function describeSkippedDex(source: InputSource): string {
  const present = new Set([...source.resourceNames()].filter((path) => /^classes\d*\.dex$/.test(path)));
  let loaded = 0;
  while (present.delete(dexPath(loaded))) loaded++;
  if (present.size === 0) return "";
  return ` As on Android, ${listNames([...present])} of ${source.name} is passed over, since there is no ${dexPath(loaded)}: unpack it and pass it as a file.`;
}

function simpleNameOf(name: string): string {
  return name.split(/[./$]/).at(-1)!.toLowerCase();
}

export function namesOf(sources: readonly { name: string }[]): string {
  return listNames(sources.map(({ name }) => name));
}

export function listNames(names: readonly string[], separator = ", "): string {
  const more = names.length > MAX_LISTED ? ` (and ${names.length - MAX_LISTED} more)` : "";
  return names.slice(0, MAX_LISTED).join(separator) + more;
}
