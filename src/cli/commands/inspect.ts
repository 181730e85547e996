import type { Command } from "commander";
import { builtInDevices } from "../../android/catalog.ts";
import { type InspectInput, inspect, inspectionPage, inspectionText } from "../../api/memory/inspect.ts";
import { InputError } from "../../formats/errors.ts";
import { squashed } from "../../formats/gc-log/gc-lines.ts";
import { OOM_MARK } from "../../formats/gc-log/oom-lines.ts";
import { describeFlaws } from "../../report/dump/dump-report.ts";
import { fs } from "../builtins.ts";
import { readLibrary } from "../library.ts";
import { openSource } from "../memory/sources.ts";
import { checkOutputs, writeFile } from "../outputs.ts";
import { print, printError, printJson, printWarnings } from "../terminal.ts";
import { deviceOf, parseCount } from "../vm-flags.ts";

interface InspectFlags {
  mapping?: string;
  class?: string;
  top?: number;
  values?: boolean;
  device?: string;
  json?: boolean;
  report?: string;
}

const MAX_TOP = 10_000;

const HELP = `
FILE is an hprof heap dump from ART, Dalvik or a JVM, or a log with GC or OutOfMemoryError lines.
It may be gzipped or zipped, - for standard input, or an error's text in quotes.

Examples:
  dexheap inspect app.hprof --mapping mapping.txt --report heap.html
  dexheap inspect before.hprof after.hprof
  adb logcat -d | dexheap inspect -
  dexheap inspect "Failed to allocate a 48771084 byte allocation with 16777216 free bytes and 30MB until OOM"`;

export function addInspectCommand(program: Command): void {
  program
    .command("inspect")
    .description("say what holds the memory in a heap dump, or what a log means")
    .usage("FILE [LATER] [OPTION...]")
    .argument("<FILE>", "a heap dump or a log")
    .argument("[LATER]", "a later dump of the same app, to see what grew")
    .option("--mapping <FILE>", "undo R8's names with this mapping.txt")
    .option("--class <CLASS>", "list the largest instances of this class, and what holds each")
    .option("--top <N>", "the length of each list (default: 20 classes, 5 objects)", parseCount)
    .option("--values", "show strings and field values, which may be personal data")
    .option("--device <NAME|FILE>", "judge for this phone alone")
    .option("--json", "print the answers as JSON")
    .option("--report <FILE>", "also write them as a self-contained HTML page")
    .addHelpText("after", HELP)
    .action(inspectCommand);
}

async function inspectCommand(first: string, later: string | undefined, flags: InspectFlags): Promise<void> {
  const { report, values } = flags;
  if (flags.top !== undefined && flags.top > MAX_TOP) {
    throw new InputError("usage", { problem: `--top is at most ${MAX_TOP}.`, remedy: "--json lists every class." });
  }
  checkOutputs({ "--report": report }, [first, later, flags.mapping, flags.device]);
  const inspection = inspect(await openOperand(later ?? first), {
    earlier: later === undefined ? undefined : await openOperand(first),
    mapping: flags.mapping === undefined ? undefined : await openSource(flags.mapping),
    devices: flags.device === undefined ? builtInDevices() : [deviceOf(flags.device)],
    className: flags.class,
    top: flags.top,
    values,
    tree: report !== undefined,
  });
  if (report !== undefined) writeFile(report, inspectionPage(inspection, readLibrary()));
  if (!flags.json) {
    print(inspectionText(inspection, flags.top));
  } else if (inspection.kind === "dump") {
    printWarnings(describeFlaws(inspection.name, inspection.flaws));
    printJson({ ...inspection, tree: undefined });
  } else {
    // Scripts can rely on this member, which an error without figures would lack.
    const outOfMemory = inspection.outOfMemory.map((failure) => ({
      ...failure,
      requestedBytes: failure.requestedBytes ?? null,
    }));
    printJson({ ...inspection, outOfMemory });
  }
  if (report !== undefined) printError(`dexheap: report saved to ${report}\n`);
}

async function openOperand(operand: string): Promise<InspectInput> {
  const isPasted = /\s/.test(operand) && OOM_MARK.test(squashed(operand)) && !fs.existsSync(operand);
  return isPasted ? { name: "pasted text", bytes: Buffer.from(operand) } : openSource(operand);
}
