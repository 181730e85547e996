// The licences of what the build puts into dist/ from elsewhere, copied from the very versions that it used.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { BuildError } from "../support/bundle.js";
import type { Jdk } from "./jdk/find.ts";
import { MODULES } from "./library/modules.ts";

/** Debian takes the licence out of the JDK's legal/ directory, and keeps its parts here. */
const DEBIAN_LICENCES = { "GPL-2": "/usr/share/common-licenses/GPL-2", copyright: "docs/copyright" };

/** By path below dist/. */
export function collectNotices(jdk: Jdk): Map<string, Uint8Array> {
  const notices = new Map<string, Uint8Array>([["legal/openjdk/VERSION", Buffer.from(`${jdk.identity}\n`)]]);
  const copy = (name: string, path: string): void => {
    if (existsSync(path)) notices.set(`legal/${name}`, readFileSync(path));
  };
  for (const directory of MODULES.map((name) => join(jdk.home, "legal", name)).filter(existsSync)) {
    for (const name of readdirSync(directory)) copy(`openjdk/${name}`, join(directory, name));
  }
  if (!notices.has("legal/openjdk/LICENSE")) {
    for (const [name, path] of Object.entries(DEBIAN_LICENCES)) copy(`openjdk/${name}`, resolve(jdk.home, path));
  }
  for (const name of runtimePackages()) {
    const directory = join("node_modules", name);
    const licence = readdirSync(directory).find((file) => /^licen[cs]e/i.test(file));
    if (licence === undefined) throw new BuildError(`${directory} has no licence file to ship with its code.`);
    copy(`${name}/LICENSE`, join(directory, licence));
  }
  return notices;
}

/** The dependencies, and theirs. */
function runtimePackages(): string[] {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const names = new Set<string>(Object.keys(dependencies));
  for (const name of names) {
    const manifest = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
    for (const other of Object.keys(manifest.dependencies ?? {})) names.add(other);
  }
  return [...names];
}
