// --save and --against, which `fit` and `test` share.
import { type Command, InvalidArgumentError } from "commander";
import {
  DEFAULT_TOLERATED_SHARE,
  type Footprints,
  findGrowth,
  type Growth,
  readFootprints,
  type Tolerance,
  writeFootprints,
} from "../analysis/growth.ts";
import { parseSize } from "../android/sizes.ts";
import { InputError } from "../formats/errors.ts";
import { readFile } from "./files.ts";
import { writeFile } from "./outputs.ts";
import { printWarnings } from "./terminal.ts";

export interface GrowthFlags {
  save?: string;
  against?: string;
  tolerance?: Tolerance;
}

export function addGrowthOptions(command: Command): Command {
  return command
    .option("--save <FILE>", "save the peak and what holds it, for --against")
    .option("--against <FILE>", "fail if a peak has grown since --save, and show the sites that grew")
    .option("--tolerance <N%|SIZE>", "how much growth --against lets pass (default: 10%)", parseTolerance);
}

/** Reads the saved file before the work starts. The result saves and compares, and gives undefined without --against. */
export function prepareGrowth(
  { save, against, tolerance }: GrowthFlags,
  precisionBytes: number,
): (current: Footprints) => Growth[] | undefined {
  const saved = against === undefined ? undefined : readFootprints(against, readFile(against));
  return (current) => {
    const names = Object.keys(current);
    const unsaved = saved ? names.filter((name) => !Object.hasOwn(saved, name)) : [];
    if (unsaved.length > 0 && unsaved.length === names.length) {
      throw new InputError("footprints-unrelated", {
        problem: `${against} has nothing to compare with: ${names[0]} is not in it.`,
        remedy: "Save it again from the same command, with the same device.",
      });
    }
    if (unsaved.length > 0)
      printWarnings([`${unsaved.length} of ${names.length} are not in ${against}, such as ${unsaved[0]}.`]);
    const grown =
      saved && findGrowth(saved, current, tolerance ?? { share: DEFAULT_TOLERATED_SHARE, bytes: precisionBytes });
    // Saving over the file that was just failed against would let the next run pass.
    if (save !== undefined && !(save === against && grown?.length)) writeFile(save, writeFootprints(current));
    return grown;
  };
}

function parseTolerance(text: string): Tolerance {
  if (/^\d+(\.\d+)?%$/.test(text)) return { share: Number.parseFloat(text) / 100, bytes: 0 };
  if (/^\d+[kmg]$/i.test(text)) return { share: 0, bytes: parseSize("--tolerance ", text) };
  throw new InvalidArgumentError("Give a share such as 5%, or a size such as 512k.");
}
