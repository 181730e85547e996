import { classNameOf, descriptorOf } from "../formats/classfile/descriptors.ts";

/** Takes a name as users write it: with dots or slashes, or as a descriptor. */
export function descriptorOfName(name: string): string {
  return descriptorOf((name.endsWith(";") ? classNameOf(name) : name).replaceAll(".", "/"));
}

/** A sentence that offers the classes someone may have meant by a name that was not found, or "". */
export function suggestClasses(wanted: string, binaryNames: readonly string[]): string {
  const simpleName = (name: string): string => name.slice(name.search(/[^./$]*$/)).toLowerCase();
  const target = simpleName(wanted.replace(/\.(class|java|kt)$/, ""));
  const similar = binaryNames.filter((name) => [target, `${target}kt`].includes(simpleName(name)));
  return similar.length === 0 ? "" : `Did you mean ${listNames(similar, " or ")}?`;
}

const MAX_LISTED = 8;

export function listNames(names: readonly string[], separator = ", "): string {
  const more = names.length > MAX_LISTED ? ` (and ${names.length - MAX_LISTED} more)` : "";
  return names.slice(0, MAX_LISTED).join(separator) + more;
}
