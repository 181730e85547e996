import { join } from "node:path";
import type { Command } from "commander";
import { zipSync } from "fflate/browser";
import { type Conversion, convertToDex } from "../../api/convert.ts";
import { dexPath } from "../../formats/apk/file-tree.ts";
import { InputError } from "../../formats/errors.ts";
import { conversionText } from "../../report/conversion.ts";
import { fs } from "../builtins.ts";
import { readInput } from "../files.ts";
import { checkOutputs, writeFile, writeFiles } from "../outputs.ts";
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

const HELP = `
Examples:
  dexheap dx build/classes -o classes.dex
  dexheap dx app.jar guava.jar -o app-dex.jar
  dexheap dx gson.jar --stats`;

export function describeDx(command: Command): Command {
  return command
    .description("convert class files to dex")
    .usage("FILE... -o OUT [OPTION...]")
    .argument("<FILE...>", "class files, jars, AARs and directories")
    .option("-o, --output <OUT>", "a .dex file, a .jar or .zip archive, or a directory")
    .option("--stats", "compare the stack code with the register code")
    .option("--json", "print the comparison as JSON")
    .addHelpText("after", HELP);
}

export function dxCommand(paths: string[], { output, stats, json }: DxFlags): void {
  if (!output && !stats && !json) {
    throw new InputError("usage", { problem: "dx has nowhere to write.", remedy: "Add -o OUT, or --stats." });
  }
  if (output && ARCHIVE.test(output)) checkOutputs({ "-o": output }, paths);
  const conversion = convertToDex(paths.map(readInput));
  if (output) write(conversion, output);
  if (json) printJson(conversion.stats);
  else if (stats) print(conversionText(conversion.stats));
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
