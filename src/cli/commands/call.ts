import { basename, join } from "node:path";
import { type Command, Option } from "commander";
import { callAllSites } from "../../api/call/all-sites.ts";
import { parseBatch } from "../../api/call/batch.ts";
import type { Outcome } from "../../api/call/outcome.ts";
import { CallSession } from "../../api/call/session.ts";
import { readText } from "../../api/embed/text-argument.ts";
import { type Argument, OBJECT, Text } from "../../api/embed/values.ts";
import { InputError } from "../../formats/errors.ts";
import { stringifyJson } from "../../formats/json.ts";
import { formatBatchRow, formatResult, formatSiteRow } from "../../report/calls.ts";
import type { CommandLine } from "../command-line.ts";
import { ExitCode, exitCodeOfOutcomes } from "../failure.ts";
import { readFile, readStandardInput } from "../files.ts";
import { writeFiles } from "../outputs.ts";
import { print, printData, printError, printJson, printWarnings } from "../terminal.ts";
import { addVmOptions, runOptionsOf, type VmFlags } from "../vm-flags.ts";

export interface CallFlags extends VmFlags {
  method?: string;
  this?: string;
  batch?: string;
  allCallSites?: boolean;
  saveLoadedDex?: string;
  json?: boolean;
}

const DEFAULT_TIMEOUT_MS = 30_000;

const HELP = `
An ARG is read as its parameter's type: a number, true, false, null, text, or JSON for an
array, a collection or an object. Bytes are hex:00ff, base64:AP8=, utf8:text or, as for a
stream, a file that --input grants. string: before a word keeps it text. A Context parameter is
left out, and gets the app's.

A string or number is printed bare, bytes in hex, and all else as JSON. --timeout is for each
call, and 30 seconds by default.

Examples:
  dexheap call app.apk --method com.example.Strings.decrypt -- base64:q83v 7
  dexheap call app.apk --method 'com.example.Text.pad(String,int)' -- abc 8
  dexheap call app.apk --method com.example.Strings.decrypt --all-call-sites
  dexheap call app.apk --batch calls.txt --json`;

export function describeCall(command: Command): Command {
  command
    .description("call a method and print its result")
    .usage("FILE... --method CLASS.NAME [OPTION...] [-- ARG...]")
    .argument("<FILE...>", "the class path; give all the parts of a split APK")
    .option("--method <CLASS.NAME>", "with (int,String) or a descriptor after it to choose an overload")
    .option("--this <JSON>", "for an instance method: [constructor arguments], or {fields}")
    .option("--batch <FILE>", "make one call for each line, in one VM; - is standard input")
    .addOption(
      new Option("--all-call-sites", "make each call of the method whose arguments are constants").conflicts([
        "batch",
        "this",
      ]),
    )
    .option("--save-loaded-dex <DIR>", "keep the code that the app gives to class loaders")
    .option("--json", "print the outcome as JSON");
  return addVmOptions(command).addHelpText("after", HELP);
}

export async function callCommand(paths: string[], flags: CallFlags, line: CommandLine): Promise<number> {
  checkUsage(flags, line);
  const options = runOptionsOf(paths, flags, line);
  // Results are all that stdout carries, so that a script can read them.
  const session = await CallSession.open({
    ...options,
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    host: { ...options.host, writeStdout: options.host.writeStderr },
  });
  printWarnings(session.vm.warnings);
  const method =
    flags.method && flags.main && !/^[^(]*[.#:>]/.test(flags.method) ? `${flags.main}.${flags.method}` : flags.method;
  const receiver = flags.this === undefined ? undefined : readText(flags.this, OBJECT);
  try {
    if (flags.allCallSites) return await printSites(session, method!, flags);
    if (flags.batch !== undefined) return await printBatch(session, method, receiver, flags);
    const args = line.guestArguments.map((text) => new Text(text));
    return printOutcome(await session.call({ method: method!, args, this: receiver }), flags);
  } finally {
    if (flags.saveLoadedDex !== undefined) saveLoadedCode(session, flags.saveLoadedDex);
  }
}

function checkUsage({ method, batch, allCallSites }: CallFlags, { guestArguments }: CommandLine): void {
  if (method === undefined && batch === undefined) {
    throw new InputError("usage", { problem: "No method is named.", remedy: "Add --method com.example.Main.name." });
  }
  if ((batch !== undefined || allCallSites) && guestArguments.length > 0) {
    const source = allCallSites ? "--all-call-sites takes them from the code" : "--batch takes them from its file";
    throw new InputError("usage", {
      problem: `There are arguments after --, but ${source}.`,
      remedy: "Leave them out.",
    });
  }
}

function printOutcome(outcome: Outcome, { json }: CallFlags): number {
  if (json) printJson(outcome, stringifyJson);
  if (outcome.outcome === "returned") {
    if (!json && outcome.result !== undefined) printData(`${formatResult(outcome.result, 2)}\n`);
  } else if (outcome.outcome === "threw") printError(`Exception in thread "main" ${outcome.stackTrace}`);
  else printError(`dexheap: ${outcome.outcome === "unsupported" ? "not supported: " : ""}${outcome.error}\n`);
  return exitCodeOfOutcomes([outcome.outcome]);
}

async function printBatch(
  session: CallSession,
  method: string | undefined,
  receiver: Argument,
  flags: CallFlags,
): Promise<number> {
  const name = flags.batch === "-" ? "standard input" : flags.batch!;
  const takesWholeLines = method !== undefined && session.takesOneArgument(method);
  const items = parseBatch(name, flags.batch === "-" ? readStandardInput() : readFile(name), {
    method,
    this: receiver,
    takesWholeLines,
  });
  const calls: ({ item: number } & Outcome)[] = [];
  for (const { item, request } of items) {
    const isBad = request instanceof InputError;
    const outcome: Outcome = isBad ? { outcome: "invalid", error: request.message } : await session.call(request);
    calls.push({ item, ...(!isBad && { method: request.method }), ...outcome });
    if (!flags.json) print(formatBatchRow(outcome));
  }
  if (flags.json) printJson({ calls }, stringifyJson);
  const failed = calls.filter(({ outcome }) => outcome !== "returned");
  if (failed.length > 0)
    printError(
      `dexheap: ${failed.length} of ${calls.length} calls failed, the first being item ${failed[0].item} of ${name}.\n`,
    );
  return exitCodeOfOutcomes(calls.map(({ outcome }) => outcome));
}

async function printSites(session: CallSession, method: string, { json }: CallFlags): Promise<number> {
  const all = [];
  for await (const site of callAllSites(session, method)) {
    all.push(site);
    if (!json) print(formatSiteRow(site));
  }
  const sites = all.filter((site) => site.outcome !== "unresolved");
  const unresolved = all.filter((site) => site.outcome === "unresolved");
  if (json) printJson({ sites, unresolved }, stringifyJson);
  const returned = sites.filter(({ outcome }) => outcome === "returned").length;
  printError(
    `dexheap: ${all.length} call sites: ${returned} returned, ${sites.length - returned} failed, ${unresolved.length} unresolved.\n`,
  );
  return sites.length === 0 ? ExitCode.Success : exitCodeOfOutcomes(sites.map(({ outcome }) => outcome));
}

/** The guest chose the names, so only harmless characters of them are kept. */
function saveLoadedCode(session: CallSession, directory: string): void {
  const files = session.loadedCode().map(({ name, bytes }, index): [string, Uint8Array] => {
    const stem = basename(name)
      .replace(/\.\w*$/, "")
      .replace(/[^\w-]+/g, "_")
      .slice(0, 60)
      .replace(/_$/, "");
    return [join(directory, `${index + 1}-${stem}${bytes[0] === "P".charCodeAt(0) ? ".jar" : ".dex"}`), bytes];
  });
  writeFiles(new Map(files));
  for (const [path] of files) printError(`dexheap: saved ${path}\n`);
  if (files.length === 0) printError("dexheap: the program loaded no code of its own, so nothing was saved.\n");
}
