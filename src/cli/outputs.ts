// The files that a command is told to write.
import { resolve } from "node:path";
import { InputError } from "../formats/errors.ts";
import { checkWritable } from "./files.ts";

/** By the option that names each. */
export type Outputs = Readonly<Record<string, string | undefined>>;

/** Refuses before the work starts an output that cannot be written, or would replace an input or another output. */
export function checkOutputs(outputs: Outputs, inputs: readonly (string | undefined)[]): void {
  const users = new Map(inputs.flatMap((path) => (path === undefined ? [] : [[resolve(path), "an input"]])));
  for (const [option, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    const user = users.get(resolve(path));
    if (user !== undefined) {
      throw new InputError("usage", {
        problem: `${option} would replace ${path}, which is also ${user}.`,
        remedy: "Give it a name of its own.",
      });
    }
    checkWritable(path);
    users.set(resolve(path), `the file of ${option}`);
  }
}
