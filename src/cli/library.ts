import { fileURLToPath } from "node:url";
import type { FileTree } from "../formats/apk/file-tree.ts";
import { InputError } from "../formats/errors.ts";
import { fs } from "./builtins.ts";
import { Directory } from "./files.ts";

/** The class library, which the build puts beside the bundle that this code ends up in. */
export function readLibrary(): FileTree {
  const path = fileURLToPath(new URL("library", import.meta.url));
  if (fs.existsSync(path)) return new Directory(path);
  throw new InputError("library-missing", {
    problem: `The class library is not at ${path}.`,
    remedy: "Run `npm run build`.",
  });
}
