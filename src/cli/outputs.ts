// The files that a command writes.
import { dirname, resolve, sep } from "node:path";
import type { ByteSink } from "../formats/byte-source.ts";
import { InputError } from "../formats/errors.ts";
import { fs } from "./builtins.ts";
import { attempt } from "./files.ts";
import { withCleanUp } from "./interrupt.ts";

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

const temporaryOf = (path: string): string => `${path}.${process.pid}.tmp`;

/** A function gives the bytes piece by piece. */
type Content = string | Uint8Array | ((sink: ByteSink) => void);

export const writeFile = (path: string, content: Content): void => writeFiles(new Map([[path, content]]));

/** Writes every file under a temporary name before it renames any, so that no failure or Ctrl-C leaves one half-written. */
export function writeFiles(files: ReadonlyMap<string, Content>): void {
  const write = (): void => {
    for (const [path, content] of files) {
      attempt("write", path, () => {
        makeDirectory(dirname(path));
        const descriptor = fs.openSync(temporaryOf(path), "w");
        const sink = (bytes: string | Uint8Array): void => fs.writeFileSync(descriptor, bytes);
        try {
          if (typeof content === "function") content(sink);
          else sink(content);
        } finally {
          fs.closeSync(descriptor);
        }
      });
    }
    for (const path of files.keys()) attempt("write", path, () => fs.renameSync(temporaryOf(path), path));
  };
  withCleanUp(write, () => {
    for (const temporary of [...files.keys()].map(temporaryOf)) if (fs.existsSync(temporary)) fs.rmSync(temporary);
  });
}

/** Fails now if `writeFiles` would fail after long work, or would replace something that is no ordinary file. */
export function checkWritable(path: string): void {
  attempt("write", path, () => {
    if (path === "" || path.endsWith(sep) || fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new InputError("cannot-write", {
        problem: `Cannot write '${path}': it is not a file.`,
        remedy: "Name a file.",
      });
    }
    let directory = dirname(path);
    while (!fs.existsSync(directory) && dirname(directory) !== directory) directory = dirname(directory);
    fs.accessSync(directory, fs.constants.W_OK);
  });
}

/** Node's own recursive form never returns on a file system that refuses new directories with ENOENT. */
function makeDirectory(path: string): void {
  if (fs.existsSync(path)) return;
  if (dirname(path) !== path) makeDirectory(dirname(path));
  fs.mkdirSync(path);
}
