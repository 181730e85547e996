import { basename, dirname, join, relative, sep } from "node:path";
import { InputError } from "../formats/errors.ts";
import type { Mount, MountEntry } from "../host/mount.ts";
import { fs } from "./builtins.ts";
import { attempt, readFile } from "./files.ts";
import { writeFile } from "./outputs.ts";

/** Grants a directory of this machine. Each access is checked after resolving links, in case they have changed. */
export function mountDirectory(directory: string, { isWritable = false } = {}): Mount {
  const root = attempt("read", directory, () => fs.realpathSync.native(directory));
  attempt("read", directory, () => fs.opendirSync(root).closeSync());
  const isInside = (location: string): boolean => join(location, sep).startsWith(join(root, sep));

  function resolve(path: string): string {
    const location = attempt("read", join(directory, path), () => fs.realpathSync.native(join(root, path)));
    if (isInside(location)) return location;
    throw new InputError("mount-escape", {
      problem: `${join(directory, path)} now leads outside the mounted directory.`,
      remedy: "Do not change a mounted directory while the program runs.",
    });
  }

  /** The last name is not resolved: a link there is replaced or removed, never followed. */
  function change(path: string, operation: (location: string) => void): void {
    const location = join(resolve(dirname(path)), basename(path));
    if (!isInside(location) || location === root) resolve("..");
    attempt("write", join(directory, path), () => operation(location));
  }

  function entryOf(parent: string, name: string): MountEntry {
    const location = join(parent, name);
    const stats = fs.lstatSync(location);
    if (stats.isFile()) return { name, kind: "file", sizeBytes: stats.size, modifiedMs: Math.floor(stats.mtimeMs) };
    if (stats.isDirectory()) return { name, kind: "directory" };
    const target = stats.isSymbolicLink() && fs.existsSync(location) ? fs.realpathSync.native(location) : undefined;
    if (target === undefined || !isInside(target)) return { name, kind: "denied" };
    return { name, kind: "link", target: relative(root, target).replaceAll(sep, "/") };
  }

  const changes: Mount["changes"] = {
    write: (path, bytes) => change(path, (location) => writeFile(location, bytes)),
    makeDirectory: (path) => change(path, (location) => fs.mkdirSync(location)),
    remove: (path) => change(path, (at) => (fs.lstatSync(at).isDirectory() ? fs.rmdirSync(at) : fs.unlinkSync(at))),
  };
  return {
    list(path) {
      const location = resolve(path);
      return attempt("read", join(directory, path), () =>
        fs.readdirSync(location).map((name) => entryOf(location, name)),
      );
    },
    read: (path) => readFile(resolve(path)),
    location: root,
    changes: isWritable ? changes : undefined,
  };
}
