// The choice of a collector, which may be a module of the user's.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, LimitError, UnsupportedError } from "../formats/errors.ts";
import type { CollectorDefinition } from "../heap/collectors/collector.ts";
import { COLLECTORS, checkDefinition, collectorNamed } from "../heap/collectors/index.ts";
import { fs, importModule } from "./builtins.ts";

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export async function loadCollector(nameOrPath: string): Promise<CollectorDefinition> {
  if (!/[/\\]|\.[cm]?[jt]s$/.test(nameOrPath)) return collectorNamed(nameOrPath);
  const module = await importModule(pathToFileURL(resolve(nameOrPath)).href).catch((error: unknown) => {
    const cause = fs.existsSync(nameOrPath) ? messageOf(error) : "there is no such file";
    throw new InputError("cannot-load-collector", {
      problem: `Cannot load the collector ${nameOrPath}: ${cause}.`,
      remedy: "Give a JavaScript module whose default export is a collector: see docs/collectors.md.",
    });
  });
  return checkDefinition(module.default, `The default export of ${nameOrPath}`);
}

/** A crash under the user's own collector is most likely its fault, and must not be reported as dexheap's. */
export async function blamingCollector<T>(
  collector: CollectorDefinition | undefined,
  run: () => Promise<T>,
): Promise<T> {
  try {
    return await run();
  } catch (error) {
    const isOutcome = error instanceof InputError || error instanceof LimitError || error instanceof UnsupportedError;
    if (isOutcome || collector === undefined || COLLECTORS.includes(collector)) throw error;
    throw new InputError("collector-failed", {
      problem: `The run broke under the collector '${collector.name}': ${messageOf(error)}`,
      remedy: "Try it with --verify-heap, and run conformanceSuite from dexheap/heap on the collector.",
    });
  }
}
