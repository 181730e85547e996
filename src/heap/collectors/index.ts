import { InputError } from "../../formats/errors.ts";
import type { CollectorDefinition } from "./collector.ts";
import { COPYING } from "./copying.ts";
import { GENERATIONAL } from "./generational.ts";
import { MARK_COMPACT } from "./mark-compact.ts";
import { MARK_SWEEP } from "./mark-sweep.ts";
import { REFCOUNT, REFCOUNT_WITHOUT_CYCLES } from "./refcount.ts";

export type CollectorName = "generational" | "mark-sweep" | "copying" | "mark-compact" | "refcount";

/** The default comes first. */
export const COLLECTORS: readonly CollectorDefinition[] = [GENERATIONAL, MARK_SWEEP, COPYING, MARK_COMPACT, REFCOUNT];

export interface CollectorChoice {
  /** One of the five by name, or the user's own. */
  readonly collector?: CollectorName | CollectorDefinition | undefined;
  /** False makes `refcount` leak cycles, as ARC does. */
  readonly cycleCollection?: boolean | undefined;
}

export function collectorNamed(name: string): CollectorDefinition {
  const known = COLLECTORS.find((definition) => definition.name === name);
  if (known !== undefined) return known;
  throw new InputError("unknown-collector", {
    problem: `There is no collector named '${name}'.`,
    remedy: `Choose one of ${COLLECTORS.map((known) => known.name).join(", ")}, or give your own, as in ./mine.js.`,
  });
}

export function chooseCollector(
  choice: CollectorChoice,
  fallback: CollectorName = "generational",
): CollectorDefinition {
  const { collector = fallback, cycleCollection = true } = choice;
  const definition =
    typeof collector === "string" ? collectorNamed(collector) : checkDefinition(collector, "The collector");
  if (cycleCollection) return definition;
  if (definition === REFCOUNT) return REFCOUNT_WITHOUT_CYCLES;
  throw new InputError("cycle-collection-needed", {
    problem: `Cycle collection cannot be turned off in ${definition.name}.`,
    remedy: "Choose the refcount collector, which is the only one that collects cycles separately.",
  });
}

/** `source` names the value in the message. */
export function checkDefinition(value: unknown, source: string): CollectorDefinition {
  const { name, traits, create } = (value ?? {}) as Partial<CollectorDefinition>;
  const hasTraits = typeof traits?.moves === "boolean" && (traits.barrier === "card" || traits.barrier === "log");
  if (typeof name === "string" && hasTraits && typeof create === "function") return value as CollectorDefinition;
  throw new InputError("bad-collector", {
    problem: `${source} is not a collector definition.`,
    remedy:
      'It must be { name, traits: { moves, barrier: "card" or "log" }, create(context) }: see docs/collectors.md.',
  });
}
