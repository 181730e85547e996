// The playground: dist/index.html and dist/playground. With dist/library, they are a site that any static host can serve.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { packApk } from "../../examples/apk.ts";
import { EXAMPLES } from "../../examples/playground/catalog.ts";
import { convertToDex } from "../../src/api/convert.ts";
import { treeOf } from "../../src/formats/apk/file-tree.ts";
import { ZipArchive } from "../../src/formats/apk/zip.ts";
import { SHARED_STYLE } from "../../src/report/style.ts";
import { indexPage } from "../../src/web/index-page.ts";
import { androidJar } from "../../test/support/android-jar.ts";
import { bundle } from "../support/bundle.js";
import { compileJava } from "./jdk/compile.ts";

const sourceOf = (name: string): string => readFileSync(join("examples/playground", `${name}.java`), "utf8");

/** One run of javac serves all. Each APK gets its example's class, with the nested ones. */
async function buildExamples(): Promise<[string, Uint8Array][]> {
  const sources = new Map(EXAMPLES.map(({ name }) => [`${name}.java`, sourceOf(name)]));
  const jarPath = await compileJava(sources, ["-g", "-cp", await androidJar()]);
  const jar = new ZipArchive(jarPath, new Uint8Array(readFileSync(jarPath)));
  return EXAMPLES.map(({ name }) => {
    const paths = jar.names().filter((path) => path.split(/[$.]/)[0] === name);
    const { dexFiles } = convertToDex([treeOf(name, new Map(paths.map((path) => [path, jar.read(path)!])))]);
    return [`playground/${name}.apk`, packApk(`com.example.${name.toLowerCase()}`, Object.fromEntries(dexFiles))];
  });
}

/** By path below dist/. `otherPaths` are those of the rest of the build. */
export async function buildPlayground(otherPaths: readonly string[]): Promise<Map<string, Uint8Array>> {
  const libraryPaths = otherPaths
    .filter((path) => path.startsWith("library/") && !/\.(cjs|cache)$/.test(path))
    .map((path) => basename(path));
  const scripts = await bundle({
    entryPoints: { page: "src/web/page/main.ts", worker: "src/web/worker/main.ts" },
    outdir: "playground",
    platform: "browser",
    target: "es2023",
    format: "iife",
    minifyWhitespace: true,
    lineLimit: 200,
    define: { LIBRARY_PATHS: JSON.stringify(libraryPaths) },
  });
  return new Map([
    ["index.html", Buffer.from(indexPage(EXAMPLES.map((each) => ({ ...each, source: sourceOf(each.name) }))))],
    ["playground/style.css", Buffer.from(SHARED_STYLE + readFileSync("src/web/style.css", "utf8"))],
    ...scripts.map(({ path, contents }): [string, Uint8Array] => [`playground/${basename(path)}`, contents]),
    ...(await buildExamples()),
  ]);
}
