import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { BuildError } from "../../support/bundle.js";
import { listFiles } from "../../support/files.ts";
import type { Jdk } from "../jdk/find.ts";
import { readList } from "./config.ts";

const OWN_RESOURCES = "guest/resources";

/** The resources that come from outside the JDK's modules: guest/resources, and the files that the lists name. */
export function readExtraResources(jdk: Jdk): Map<string, Uint8Array> {
  const resources = new Map<string, Uint8Array>();
  for (const entry of readList("resources")) {
    const [name, source] = entry.split("=").map((part) => part.trim());
    const path = join(jdk.home, source ?? name);
    if (!existsSync(path)) throw new BuildError(`guest/config asks for ${path}, which this JDK lacks.`);
    resources.set(name, readFileSync(path));
  }
  for (const name of existsSync(OWN_RESOURCES) ? listFiles(OWN_RESOURCES, "") : []) {
    const path = join(OWN_RESOURCES, name);
    if (statSync(path).isFile()) resources.set(name, readFileSync(path));
  }
  return resources;
}
