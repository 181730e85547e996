// Reads and builds ART's run-tests, which live outside this project: the `test` directory of an ART checkout.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { BuildError } from "../../scripts/support/bundle.js";
import { CACHE, hashOf, listFiles } from "../../scripts/support/files.ts";
import { runProcess } from "../../scripts/support/process.ts";
import { readText } from "../corpus/cases.ts";
import { ANDROID_PACKAGES, androidJar } from "../support/android-jar.ts";
import type { Expected } from "../support/compare.ts";
import { compileJava } from "../support/vms.ts";

const JAVA_DIRECTORIES = ["src", "src-art", "src-multidex", "src-aotex"];
const SMALI_DIRECTORIES = ["smali", "smali-multidex"];
const NATIVE_CODE = /\bSystem\.loadLibrary\b/;

/** The files that put a test out of reach of javac and smali alone. */
const OTHER_INPUTS: readonly (readonly [RegExp, string])[] = [
  [/\.cc$/, "it needs native code"],
  [/^jasmin/, "it has Jasmin sources"],
  [/^(generate-sources|javac_post\.sh|javac_wrapper\.sh|util-src)$/, "a script generates or rewrites its classes"],
  [/\.(dex|jar)$|^(classes|res)$/, "it has prebuilt classes"],
];

export function findRunTests(root: string, filters: readonly string[]): string[] {
  if (!existsSync(join(root, "001-HelloWorld"))) {
    throw new BuildError(`${root} holds no run-tests. Name the test directory of an ART checkout.`);
  }
  const isChosen = (name: string): boolean => filters.length === 0 || filters.some((part) => name.includes(part));
  return readdirSync(root).filter((name) => isChosen(name) && existsSync(join(root, name, "expected-stdout.txt")));
}

/** By path within the directory. Shared sources are symbolic links. */
export function sourcesIn(test: string, directories: readonly string[], suffix: string): Map<string, string> {
  const present = directories.map((name) => join(test, name)).filter((path) => existsSync(path));
  const pathsIn = (directory: string): string[] =>
    readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(suffix));
  return new Map(
    present.flatMap((directory) => pathsIn(directory).map((path) => [path, readText(directory, path) ?? ""] as const)),
  );
}

/** Undefined if the test needs only Java and smali sources. */
export function reasonToExclude(test: string): string | undefined {
  const names = readdirSync(test);
  const other = OTHER_INPUTS.find(([pattern]) => names.some((name) => pattern.test(name)));
  if (other) return other[1];
  const script = readText(test, "run.py") ?? "";
  const sources = [...sourcesIn(test, JAVA_DIRECTORIES, ".java").values()];
  if (/\bjvmti\s*=\s*True/.test(script)) return "it needs a JVMTI agent";
  return sources.some((source) => NATIVE_CODE.test(source)) ? "it needs native code" : undefined;
}

export function expectationOf(test: string): Expected {
  const exit = readText(test, "run.py")?.match(/expected_exit_code\s*=\s*(\d+)/)?.[1];
  return { stdout: readText(test, "expected-stdout.txt")!, exit: Number(exit ?? 0) };
}

let knownAndroidJar: Promise<string> | undefined;

async function compile(sources: Map<string, string>, classPath: readonly string[]): Promise<string[]> {
  if (sources.size === 0) return [];
  const needsAndroid = [...sources.values()].some((source) =>
    ANDROID_PACKAGES.test(source.replace(/^\s*(\/\/|\*).*/gm, "")),
  );
  if (needsAndroid) knownAndroidJar ??= androidJar();
  const visible = [...classPath, ...(needsAndroid ? [await knownAndroidJar] : [])];
  return [await compileJava(sources, ["-g", ...(visible.length > 0 ? ["-cp", visible.join(delimiter)] : [])])];
}

async function assemble(directory: string): Promise<string> {
  const texts = listFiles(directory, ".smali").map((path) => readFileSync(join(directory, path)));
  const dex = join(CACHE, "programs", `${hashOf(...texts)}.dex`);
  if (existsSync(dex)) return dex;
  const { stderr } = await runProcess("smali", ["assemble", "--api", "28", "--output", dex, directory]).catch(() => {
    throw new BuildError("smali is not on the PATH. Install it; Debian's package is libsmali-java.");
  });
  if (!existsSync(dex)) throw new BuildError(`smali refused ${basename(directory)}: ${stderr}`);
  return dex;
}

/** The class path. Classes of `src2` replace those that the rest was compiled against, and smali replaces both. */
export async function buildRunTest(test: string): Promise<string[]> {
  const first = await compile(sourcesIn(test, JAVA_DIRECTORIES, ".java"), []);
  const replacements = await compile(sourcesIn(test, ["src2"], ".java"), first);
  const smali = SMALI_DIRECTORIES.map((name) => join(test, name)).filter((path) => existsSync(path));
  return [...(await Promise.all(smali.map(assemble))), ...replacements, ...first];
}
