// Puts OpenJDK 17 into a directory of the project's, without root and without changing the system.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { BuildError } from "../../support/bundle.js";

const DEBIAN_PACKAGE = "openjdk-17-jre-headless";
const CONDA_PACKAGE = "openjdk=17";

/** Fills `root`, using `scratch` for downloads, and says whether it could. */
type Installer = (root: string, scratch: string) => boolean;

function succeeds(command: string, args: readonly string[], cwd: string): boolean {
  const { status, stderr } = spawnSync(command, args, { cwd, stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
  if (status !== 0) console.error(stderr?.trim() || `${command} failed.`);
  return status === 0;
}

function installWithApt(root: string, scratch: string): boolean {
  const download = (options: string[]): boolean =>
    succeeds("apt-get", [...options, "-qq", "download", DEBIAN_PACKAGE], scratch);
  // The system's package lists may be absent or out of date, and only root may refresh those.
  mkdirSync(join(scratch, "lists", "partial"), { recursive: true });
  const ownLists = ["-o", `Dir::State::Lists=${join(scratch, "lists")}`, "-o", `Dir::Cache=${scratch}`];
  if (!download([]) && !(succeeds("apt-get", [...ownLists, "-qq", "update"], scratch) && download(ownLists)))
    return false;
  const archive = readdirSync(scratch).find((name) => name.endsWith(".deb"));
  if (archive === undefined || !succeeds("dpkg", ["-x", archive, root], scratch)) return false;
  confineLinks(root, root);
  return true;
}

/** The package links to its own files in /etc by their installed paths. */
function confineLinks(root: string, directory: string): void {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) confineLinks(root, path);
    const target = entry.isSymbolicLink() ? readlinkSync(path) : "";
    if (!isAbsolute(target)) continue;
    rmSync(path);
    symlinkSync(relative(directory, join(root, target)), path);
  }
}

function installWithConda(command: string): Installer {
  return (root, scratch) =>
    succeeds(
      command,
      ["create", "-y", "-q", "-p", root, "--override-channels", "-c", "conda-forge", CONDA_PACKAGE],
      scratch,
    );
}

const INSTALLERS: Record<string, Installer> = {
  "apt-get": installWithApt,
  micromamba: installWithConda("micromamba"),
  conda: installWithConda("conda"),
};

/** Tries each package manager that the machine has, until `find` sees a JDK in `directory`. */
export function installJdk<Jdk>(directory: string, find: () => Jdk | undefined): Jdk {
  mkdirSync(dirname(directory), { recursive: true });
  for (const [command, install] of Object.entries(INSTALLERS)) {
    if (spawnSync(command, ["--version"]).status !== 0) continue;
    console.error(`OpenJDK 17 was not found. Downloading it with ${command} into ${directory}`);
    const scratch = mkdtempSync(`${directory}-download-`);
    try {
      // Moved into place whole, so that an interrupted download is never taken for a JDK.
      if (!install(join(scratch, "root"), scratch)) continue;
      rmSync(directory, { recursive: true, force: true });
      renameSync(join(scratch, "root"), directory);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
    const jdk = find();
    if (jdk !== undefined) return jdk;
  }
  const remedy =
    process.platform === "darwin"
      ? "Run `brew install openjdk@17`"
      : "Install it, or unpack a build such as Eclipse Temurin 17";
  throw new BuildError(
    `The build needs OpenJDK 17, and could neither find nor download it. ${remedy}; DEXHEAP_JDK may name its directory.`,
  );
}
