import { spawnSync } from "node:child_process";
import { zipSync } from "fflate";
import { BuildError } from "../../support/bundle.js";
import type { Jdk } from "./find.ts";

export interface JavacError {
  /** As it was passed to javac. */
  path: string;
  /** The whole diagnostic, with its source line. */
  text: string;
}

/** javac runs for seconds, so the optimising compiler and the parallel collector would only cost time. */
const SHORT_RUN_FLAGS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms128m", "-Duser.language=en"];
const COMMON_FLAGS = ["-encoding", "UTF-8", "-proc:none", "-nowarn", "-Xmaxerrs", "2000"];

/** Returns the errors in the sources; throws if javac fails for another reason. */
export function javac(jdk: Jdk, args: readonly string[], cwd?: string): JavacError[] {
  const command = [...SHORT_RUN_FLAGS, "-m", "jdk.compiler/com.sun.tools.javac.Main", ...COMMON_FLAGS, ...args];
  const { status, stderr, error } = spawnSync(jdk.java, command, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  if (status === 0) return [];
  const errors = (stderr ?? "").split(/^(?=\S)/m).flatMap((text) => {
    const path = text.match(/^(.+\.java):\d+: error: /)?.[1];
    return path === undefined ? [] : [{ path: path.replaceAll("\\", "/"), text }];
  });
  if (errors.length === 0) throw new BuildError(`javac failed: ${error?.message ?? stderr}`);
  return errors;
}

/** Stored, because inflating costs a reader more than the extra bytes do. The same files give the same bytes. */
export function jarOf(files: Iterable<readonly [string, Uint8Array]>): Uint8Array {
  return zipSync(Object.fromEntries(files), { level: 0, mtime: new Date(2020, 0) });
}
