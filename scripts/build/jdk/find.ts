import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { BuildError } from "../../support/bundle.js";
import { CACHE } from "../../support/files.ts";
import { installJdk } from "./install.ts";

export interface Jdk {
  home: string;
  /** The launcher. A JRE that has the jdk.compiler module is enough, so `javac` is run through it too. */
  java: string;
  /** Vendor and full version: whatever is derived from the JDK is stale when this changes. */
  identity: string;
}

const MAJOR_VERSION = "17";
const LAUNCHER = process.platform === "win32" ? "java.exe" : "java";
const INSTALL_DIRECTORY = join(CACHE, "jdk");

/** Returns the JDK, or the reason why this directory will not do. */
export function inspectJdk(home: string): Jdk | string {
  const java = join(home, "bin", LAUNCHER);
  if (![java, join(home, "release"), join(home, "lib", "modules")].every(existsSync)) return "it is not a JDK";
  const release = readFileSync(join(home, "release"), "utf8");
  const property = (name: string): string => release.match(new RegExp(`^${name}="(.*)"`, "m"))?.[1] ?? "";
  const version = property("JAVA_VERSION");
  if (version.split(".")[0] !== MAJOR_VERSION) return `it is version ${version}`;
  if (property("BUILD_TYPE") === "commercial") return "its licence does not allow a derived class library";
  if (!property("MODULES").split(" ").includes("jdk.compiler")) return "it has no compiler";
  return { home, java, identity: `${property("IMPLEMENTOR")} ${property("JAVA_RUNTIME_VERSION") || version}` };
}

function childrenOf(directory: string): string[] {
  return existsSync(directory) ? readdirSync(directory).map((name) => join(directory, name)) : [];
}

function* installedHomes(): Generator<string> {
  // The first is where Debian's package unpacks, the second where conda-forge's does.
  yield* childrenOf(join(INSTALL_DIRECTORY, "usr", "lib", "jvm"));
  yield join(INSTALL_DIRECTORY, "lib", "jvm");
}

function* candidateHomes(): Generator<string> {
  if (process.env.JAVA_HOME) yield process.env.JAVA_HOME;
  for (const directory of (process.env.PATH ?? "").split(delimiter)) {
    if (existsSync(join(directory, LAUNCHER))) yield dirname(dirname(realpathSync(join(directory, LAUNCHER))));
  }
  yield* ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", join(homedir(), ".sdkman/candidates/java")].flatMap(
    childrenOf,
  );
  if (process.platform === "darwin") {
    yield spawnSync("/usr/libexec/java_home", ["-v", MAJOR_VERSION], { encoding: "utf8" }).stdout?.trim() ?? "";
    for (const prefix of ["/opt/homebrew", "/usr/local"]) {
      yield `${prefix}/opt/openjdk@${MAJOR_VERSION}/libexec/openjdk.jdk/Contents/Home`;
    }
  }
  yield* installedHomes();
}

function firstUsable(homes: Iterable<string>): Jdk | undefined {
  for (const home of homes) {
    const jdk = inspectJdk(home);
    if (typeof jdk !== "string") return jdk;
  }
  return undefined;
}

/** Finds OpenJDK 17, or installs one into the cache. */
export function findJdk(): Jdk {
  const chosen = process.env.DEXHEAP_JDK;
  if (!chosen)
    return firstUsable(candidateHomes()) ?? installJdk(INSTALL_DIRECTORY, () => firstUsable(installedHomes()));
  const jdk = inspectJdk(chosen);
  if (typeof jdk !== "string") return jdk;
  throw new BuildError(`DEXHEAP_JDK names ${chosen}, but ${jdk}. Point it at OpenJDK ${MAJOR_VERSION}, or unset it.`);
}
