import { InputError } from "../../formats/errors.ts";

const MAX_LISTED_ENTRIES = 4;

/** The one dump; else the log of `adb bugreport`; else the only file. */
export function chooseEntry(archive: string, names: readonly string[]): string {
  const files = names.filter((name) => !/^__MACOSX\/|\/$/.test(name));
  const candidates = [/\.hprof$/i, /^bugreport[^/]*\.txt$/i]
    .map((pattern) => files.filter((name) => pattern.test(name)))
    .find((found) => found.length > 0);
  const [only, ...others] = candidates ?? files;
  if (only !== undefined && others.length === 0) return only;
  throw new InputError("no-single-dump", {
    problem: `${archive} holds ${candidates ? `several dumps or logs (${candidates.slice(0, MAX_LISTED_ENTRIES).join(", ")})` : "no .hprof file"}.`,
    remedy: candidates
      ? "Unpack it, and name one."
      : "inspect reads heap dumps and logs; to get a dump of a program, use run --heap-dump.",
  });
}
