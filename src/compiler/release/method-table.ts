// What the runtime is told of a method, in place of its dex code.
import { lineAt, positionsOf } from "../../formats/dex/debug-info.ts";
import { UnsupportedError } from "../../formats/errors.ts";
import { codeOf, describeNullAccess } from "../../linker/method-bodies.ts";
import type { Reachable } from "../../linker/reachability/reachable.ts";
import { Line } from "../../runtime/classes/linker.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { GuestError } from "../../runtime/guest-error.ts";
import { type Failure, type MethodTable, OWN_METHOD, type Runs } from "../../runtime/precompiled/format.ts";

export interface Findings {
  /** The instructions at which a frame can be seen. */
  readonly stops: ReadonlySet<number>;
  readonly nullAccesses: ReadonlySet<number>;
  readonly failures: ReadonlyMap<number, GuestError | UnsupportedError | undefined>;
}

export function failureOf(error: GuestError | UnsupportedError | undefined): Failure {
  if (error instanceof UnsupportedError) return { unsupported: error.what };
  return error ? { error: [error.className, error.message ?? null] } : {};
}

/** `usual` is what the reader takes for granted before the first run. */
function runsOf<Value>(
  indices: Iterable<number>,
  valueAt: (index: number) => Value,
  usual?: Value,
): Runs<Value> | undefined {
  const runs: [number, Value][] = [];
  let last = JSON.stringify(usual);
  for (const index of [...indices].sort((a, b) => a - b)) {
    const value = valueAt(index);
    const text = JSON.stringify(value);
    if (text !== last) runs.push([index, value]);
    last = text;
  }
  return runs.length > 0 ? runs : undefined;
}

export function methodTableOf(reachable: Reachable, method: RuntimeMethod, findings: Findings): MethodTable {
  const code = codeOf(method);
  const { instructions, item } = code;
  const positions = positionsOf(item);
  const stops = [...findings.stops].filter((index) => index < instructions.length);
  const throwing = stops.filter((index) => instructions[index].spec.throws || findings.failures.has(index));
  const handlersAt = (index: number) =>
    reachable.handlersAt({ method, index }).map(({ cls, target }) => [cls?.record ?? 0, target] as const);
  const takers = stops.filter((index) => instructions[index].operation === "move-exception");
  return {
    outs: item.outs,
    lines: runsOf(stops, (index) => lineAt(item, instructions[index].pc, positions), Line.Unknown),
    references: runsOf(stops, (index) => code.referencesAt(index), []),
    handlers: runsOf(throwing, handlersAt, []),
    takers: takers.length > 0 ? takers : undefined,
    nullMessages: runsOf(findings.nullAccesses, (index) =>
      describeNullAccess({ method, index }).replace(`in method '${method}'`, () => `in method '${OWN_METHOD}'`),
    ),
    failures: runsOf(findings.failures.keys(), (index) => failureOf(findings.failures.get(index))),
  };
}

export const encodeTable = (lines: readonly object[]): Uint8Array =>
  new TextEncoder().encode(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
