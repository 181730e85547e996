// Chooses among the methods of one name by the arguments. It needs no VM.
import type { MethodId } from "../../formats/dex/records.ts";
import type { SourceNames } from "../source-names.ts";
import { conversionCost } from "./conversion-cost.ts";
import { methodError } from "./method-name.ts";
import { type Argument, CONTEXT_TYPES, Text } from "./values.ts";

export const STRINGS = "[Ljava/lang/String;";

const withoutContexts = ({ proto }: MethodId): string[] => proto.parameters.filter((type) => !CONTEXT_TYPES.has(type));

/** The types that the caller supplies. It may leave out every Context, which is then the app's. */
export function passedTypes(id: MethodId, count: number): readonly string[] | undefined {
  if (id.proto.parameters.length === count) return id.proto.parameters;
  const others = withoutContexts(id);
  return others.length === count ? others : undefined;
}

/** Of typed words, a last String[] takes those that remain, unless there is just one and it is null or a JSON array. */
export function gatherRest(id: MethodId, args: readonly Argument[]): readonly Argument[] {
  const types = withoutContexts(id);
  const fixedCount = types.length - 1;
  if (types.at(-1) !== STRINGS || args.length < fixedCount || !args.every((arg) => arg instanceof Text)) return args;
  const rest = args.slice(fixedCount).map(({ text }) => text);
  const isWhole = passedTypes(id, args.length) && /^(null$|json:|\s*\[\s*("|]|null))/.test(rest.at(-1) ?? "");
  return isWhole ? args : [...args.slice(0, fixedCount), rest];
}

/** `argumentsFor` gives what a candidate would be passed. One that takes `args` as they are is preferred. */
export function chooseOverload(
  ids: readonly MethodId[],
  args: readonly Argument[],
  names: SourceNames,
  argumentsFor: typeof gatherRest = () => args,
): MethodId {
  const counted = ids.filter((id) => passedTypes(id, argumentsFor(id, args).length));
  if (counted.length === 1) return counted[0];
  const costs = counted.map((id) => {
    const passed = argumentsFor(id, args);
    const changes = id.proto.parameters.length - passed.length + Number(passed !== args);
    return passedTypes(id, passed.length)!.reduce((sum, type, i) => sum + conversionCost(passed[i], type), changes);
  });
  const least = Math.min(...costs);
  const best = counted.filter((_, i) => costs[i] === least && Number.isFinite(least));
  if (best.length === 1) return best[0];
  const name = `${names.type(ids[0].owner)}.${names.method(ids[0])}`;
  if (best.length > 1) throw methodError("method-ambiguous", `${name} is ambiguous.`, best, names);
  const what = counted.length > 0 ? "these arguments" : `${args.length} argument${args.length === 1 ? "" : "s"}`;
  throw methodError("method-arguments", `${name} does not take ${what}.`, ids, names);
}
