import { join } from "node:path";
import { zipSync } from "fflate/browser";
import { type Conversion, convertToDex } from "../../api/convert.ts";
import type { ConversionStats } from "../../dexer/convert.ts";
import { dexPath } from "../../formats/apk/file-tree.ts";
import { InputError } from "../../formats/errors.ts";
import { fs } from "../builtins.ts";
import { readInput, writeFile, writeFiles } from "../files.ts";
import { checkOutputs } from "../outputs.ts";
import { print, printJson } from "../terminal.ts";

export interface DxFlags {
  output?: string;
  stats?: boolean;
  json?: boolean;
}

const ARCHIVE = /\.(jar|zip|apk)$/i;
const DEX = /\.dex$/i;
/** A fixed time stamp makes the archive reproducible. Zip dates are local, and start in 1980. */
const ARCHIVE_TIME = "1981-01-01T00:00";
const MEASURES = { instructions: "Instructions", codeBytes: "Code bytes", poolBytes: "Pool bytes" } as const;

export function dxCommand(paths: string[], { output, stats, json }: DxFlags): void {
  if (!output && !stats && !json) {
    throw new InputError("usage", { problem: "dx has nowhere to write.", remedy: "Add -o OUT, or --stats." });
  }
  if (output && ARCHIVE.test(output)) checkOutputs({ "-o": output }, paths);
  const conversion = convertToDex(paths.map(readInput));
  if (output) write(conversion, output);
  if (json) printJson(conversion.stats);
  else if (stats) print(formatStats(conversion.stats));
}

function write({ dexFiles, resources }: Conversion, output: string): void {
  if (ARCHIVE.test(output)) {
    const archive = zipSync(Object.fromEntries([...dexFiles, ...resources()]), { mtime: ARCHIVE_TIME });
    writeFile(output, archive);
  } else if (DEX.test(output)) {
    if (dexFiles.size > 1) {
      throw new InputError("dex-overflow", {
        problem: `These classes need ${dexFiles.size} dex files, as one can refer to only 65,536 methods, fields or types.`,
        remedy: `Give -o a .jar or a directory in place of ${output}.`,
      });
    }
    writeFile(output, dexFiles.get(dexPath(0))!);
  } else {
    writeFiles(new Map([...dexFiles].map(([name, bytes]) => [join(output, name), bytes])));
    // What an earlier, larger conversion left would be loaded as a part of this one.
    for (let i = dexFiles.size; fs.existsSync(join(output, dexPath(i))); i++) fs.rmSync(join(output, dexPath(i)));
  }
}

function formatStats({ classes, methods, stack, register }: ConversionStats): string {
  const count = (value: number): string => value.toLocaleString("en-US");
  const line = (label: string, ...cells: string[]): string =>
    `${label.padEnd(12)}${cells.map((cell) => cell.padStart(16)).join("")}\n`;
  const rows = (Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((key) => {
    const ratio = stack[key] === 0 ? "-" : `${Math.round((100 * register[key]) / stack[key])}%`;
    return line(MEASURES[key], count(stack[key]), count(register[key]), ratio);
  });
  const header = line("", "Stack (JVM)", "Register (dex)", "Dex / JVM");
  return `Classes: ${count(classes)}, methods: ${count(methods)}\n\n${header}${rows.join("")}`;
}
