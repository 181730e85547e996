// Each action as a call of the API, as the commands of the same names make it.

import { Text } from "../../api/embed/values.ts";
import { CallSession, deviceNamed, fit, inspect, inspectionPage, type RunOptions, run } from "../../api/index.ts";
import type { InspectInput, InspectOptions } from "../../api/memory/inspect.ts";
import type { FileTree } from "../../formats/apk/file-tree.ts";
import { collectBytes } from "../../formats/byte-source.ts";
import { InputError } from "../../formats/errors.ts";
import { formatResult } from "../../report/calls.ts";
import { fitPage } from "../../report/fit-page.ts";
import { verdictOf } from "../../report/fit-text.ts";
import type { Job, Verdict } from "../protocol.ts";
import { sortFiles } from "./files.ts";
import { runOptionsOf } from "./options.ts";
import type { Outbox } from "./outbox.ts";
import { WatchedRun } from "./watched-run.ts";

export async function perform({ action, files, settings }: Job, library: FileTree, outbox: Outbox): Promise<Verdict> {
  const sorted = await sortFiles(files);
  const devices = settings.device ? [deviceNamed(settings.device)] : undefined;
  const report = (input: InspectInput, more: InspectOptions = {}): void => {
    outbox.send({ type: "progress", activity: `Reading ${input.name}` });
    const inspection = inspect(input, { devices, mapping: sorted.mapping, tree: true, ...more });
    outbox.send({ type: "report", fileName: "inspect.html", page: inspectionPage(inspection, library) });
  };
  if (sorted.code.length === 0) {
    const [latest, earlier] = sorted.data.toReversed();
    report(latest, { earlier });
    return { tone: "neutral", text: `Inspected ${latest.name}${earlier ? `, against ${earlier.name}` : ""}.` };
  }
  const options = runOptionsOf(sorted, settings, library, outbox);
  const actions = {
    run: () => new WatchedRun(options, outbox).run(),
    fit: () => fitProgram(options, outbox),
    call: () => callMethod(options, outbox),
    inspect: () => inspectRun(options, report),
  };
  return actions[action]();
}

async function fitProgram(options: RunOptions, outbox: Outbox): Promise<Verdict> {
  const result = await fit({ ...options, onProgress: ({ activity }) => outbox.send({ type: "progress", activity }) });
  if (result.outcome === "failed") {
    outbox.send({ type: "output", stream: "stderr", text: result.output });
    return { tone: "bad", text: `The program fails, and not for want of memory: ${result.reason}` };
  }
  const subject = options.method ?? options.mainClass ?? options.inputs[0].name;
  outbox.send({ type: "report", fileName: "fit.html", page: fitPage(subject, result) });
  return { tone: "neutral", text: verdictOf(result) };
}

async function callMethod(options: RunOptions, outbox: Outbox): Promise<Verdict> {
  const { method, args = [] } = options;
  if (method === undefined) {
    throw new InputError("usage", {
      problem: "No method is named.",
      remedy: "Write one under Method, as in com.example.Strings.decrypt.",
    });
  }
  const session = await CallSession.open(options);
  const outcome = await session.call({ method, args: args.map((text) => new Text(text)) });
  if (outcome.outcome === "threw") outbox.send({ type: "output", stream: "stderr", text: outcome.stackTrace });
  if (outcome.outcome !== "returned") return verdictOfFailure(outcome);
  if (outcome.result !== undefined)
    outbox.send({ type: "output", stream: "result", text: `${formatResult(outcome.result, 2)}\n` });
  return { tone: "good", text: `${method} returned${outcome.result === undefined ? " nothing" : ""}.` };
}

/** The heap at the first OutOfMemoryError or request for a dump, or else at the end. */
async function inspectRun(options: RunOptions, report: (dump: InspectInput) => void): Promise<Verdict> {
  const moments = { exit: "at the end", request: "when it asked for a dump", "out-of-memory": "when it ran out" };
  let dump: InspectInput | undefined;
  await run({
    ...options,
    onHeapDumpChance({ reason, write }) {
      dump ??= { name: `The heap of ${options.inputs[0].name} ${moments[reason]}`, bytes: collectBytes(write) };
    },
  });
  report(dump!);
  return { tone: "neutral", text: `${dump!.name}.` };
}

export const verdictOfFailure = ({ outcome, error }: { outcome: string; error: string }): Verdict => ({
  tone: "bad",
  text: outcome === "unsupported" ? `Not supported: ${error}` : error,
});
