// The options that save heap dumps of a run, and the one that reads a baseline from a dump.

import { join } from "node:path";
import { type Command, Option } from "commander";
import { heapUseOf } from "../../analysis/dump/heap-use.ts";
import { HEAP_DUMP_FORMATS, type HeapDumpFormat } from "../../analysis/dump/write-dump.ts";
import { Dominators } from "../../analysis/graph/dominators.ts";
import { readGraph } from "../../analysis/graph/read-graph.ts";
import type { HeapDumpChance, HeapDumpListener } from "../../api/memory/heap-dumps.ts";
import { InputError } from "../../formats/errors.ts";
import { describeFlaws } from "../../report/dump/dump-report.ts";
import { fs } from "../builtins.ts";
import { checkWritable, writeFile } from "../outputs.ts";
import { printError, printWarnings } from "../terminal.ts";
import { openSource } from "./sources.ts";

export interface HeapDumpFlags {
  heapDump?: string;
  heapDumpOnOom?: boolean;
  heapDumpDir?: string;
  heapDumpFormat?: HeapDumpFormat;
}

/** So that a guest in a loop cannot fill the disk with files. */
const MAX_REQUESTED_DUMPS = 100;
const MAX_NAME_LENGTH = 100;

export function addHeapDumpOptions(command: Command): Command {
  const format = new Option("--heap-dump-format <NAME>", "default: heapsnapshot for a file so named, else android");
  return command
    .option("--heap-dump <FILE>", "save a heap dump when the program ends")
    .option("--heap-dump-on-oom", "save it at the first OutOfMemoryError instead (default FILE: dexheap-PID.hprof)")
    .option("--heap-dump-dir <DIR>", "save here the dumps that the program asks for with Debug.dumpHprofData")
    .addOption(format.choices(HEAP_DUMP_FORMATS));
}

/** Refuses now a place that cannot be written, rather than after a long run. */
export function heapDumpListenerOf(flags: HeapDumpFlags): HeapDumpListener {
  const { heapDump, heapDumpOnOom, heapDumpDir } = flags;
  if (flags.heapDumpFormat !== undefined && heapDump === undefined && !heapDumpOnOom && heapDumpDir === undefined) {
    throw new InputError("usage", {
      problem: "--heap-dump-format has no dump to apply to.",
      remedy: "Add --heap-dump FILE.",
    });
  }
  const format = flags.heapDumpFormat ?? (/\.heapsnapshot$/i.test(heapDump ?? "") ? "heapsnapshot" : "android");
  const extension = format === "heapsnapshot" ? ".heapsnapshot" : ".hprof";
  const ownPath = heapDump ?? join(heapDumpDir ?? ".", `dexheap-${process.pid}${extension}`);
  if (heapDumpOnOom) checkWritable(ownPath);
  if (heapDumpDir !== undefined) checkWritable(join(heapDumpDir, extension));
  const save = (chance: HeapDumpChance, path: string): void => {
    writeFile(path, (sink) => chance.write(sink, format));
    printError(`dexheap: heap dump saved to ${path}\n`);
  };
  let hasSaved = false;
  let requests = 0;
  return (chance) => {
    if (chance.reason !== "request") {
      if (hasSaved || !(chance.reason === "exit" ? heapDump !== undefined : heapDumpOnOom)) return;
      hasSaved = true;
      return save(chance, ownPath);
    }
    requests++;
    if (heapDumpDir === undefined) {
      if (requests === 1)
        printWarnings([
          "Debug.dumpHprofData writes to the program's own files, which end with the run. Add --heap-dump-dir DIR to keep its dumps.",
        ]);
    } else if (requests <= MAX_REQUESTED_DUMPS) {
      save(chance, join(heapDumpDir, plainName(chance.guestPath!) + extension));
    } else if (requests === MAX_REQUESTED_DUMPS + 1) {
      printWarnings([`Only the first ${MAX_REQUESTED_DUMPS} heap dumps are saved.`]);
    }
  };
}

/** The guest chooses the name, but neither the directory nor the extension. */
function plainName(guestPath: string): string {
  const name = guestPath.slice(guestPath.lastIndexOf("/") + 1).replace(/\.hprof$/i, "");
  return name.replace(/^\.|[^\w.-]/g, "_").slice(0, MAX_NAME_LENGTH) || "dump";
}

/** If `--baseline` names a heap dump, replaces it by what the app in that dump holds. */
export async function resolveBaseline(command: Command): Promise<void> {
  const path: string | undefined = command.getOptionValue("baseline");
  if (
    path === undefined ||
    /^\d+[kmg]?$/i.test(path) ||
    !(fs.existsSync(path) || /[/\\]|\.(hprof|gz|zip)$/i.test(path))
  )
    return;
  const graph = readGraph(await openSource(path));
  printWarnings(describeFlaws(graph.name, graph.flaws));
  command.setOptionValue("baseline", `${Math.ceil(heapUseOf(new Dominators(graph)).chargedBytes / 1024)}k`);
}
