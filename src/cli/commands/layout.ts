import type { Command } from "commander";
import type { RuntimeName } from "../../android/device.ts";
import { layoutOf } from "../../api/layout.ts";
import { InputError } from "../../formats/errors.ts";
import { layoutText } from "../../report/layout.ts";
import { fs } from "../builtins.ts";
import { readInput } from "../files.ts";
import { readLibrary } from "../library.ts";
import { print, printJson } from "../terminal.ts";
import { runtimeOption } from "../vm-flags.ts";

const HELP = `
Examples:
  dexheap layout app.apk com.example.Importer
  dexheap layout app.apk 'int[100]' --runtime dalvik`;

export function describeLayout(command: Command): Command {
  return command
    .description("show an object's fields, and what each runtime charges for it")
    .usage("FILE... CLASS [OPTION...]")
    .argument("<FILE|CLASS...>", `the class path, then a class, an array such as 'int[100]' or a '"string"'`)
    .addOption(runtimeOption("only this runtime's"))
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP);
}

export function layoutCommand(operands: string[], flags: { runtime?: RuntimeName; json?: boolean }): void {
  const name = operands.at(-1)!;
  if (operands.length === 1 && fs.existsSync(name)) {
    throw new InputError("usage", {
      problem: `No class follows ${name}.`,
      remedy: `Try dexheap layout ${name} com.example.Item.`,
    });
  }
  const layouts = layoutOf(operands.slice(0, -1).map(readInput), readLibrary(), name);
  const runtimes: RuntimeName[] = flags.runtime ? [flags.runtime] : ["art", "dalvik"];
  const { className } = layouts;
  const data = { className, ...Object.fromEntries(runtimes.map((runtime) => [runtime, layouts[runtime]])) };
  const texts = runtimes.map((runtime) => layoutText(className, runtime, layouts[runtime]));
  if (flags.json) printJson(data);
  else print(texts.join("\n"));
}
