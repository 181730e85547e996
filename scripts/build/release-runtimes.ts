// The runtimes that `dexheap build` copies into its output, so that it needs no bundler.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Plugin } from "esbuild";
import { RUNTIME_NAME, RUNTIME_PATHS } from "../../src/api/release/payload.ts";
import { bundle } from "../support/bundle.js";
import { deferModules } from "./bundles.ts";

export type RuntimeKind = keyof typeof RUNTIME_PATHS;

/** `getBuiltinModule` spares the time that Node takes to import a module. It came with version 20.16. */
const FIRST_LINE =
  "const requireBuiltin = globalThis.process?.versions?.node && " +
  '(process.getBuiltinModule ?? (await import("node:module")).createRequire(import.meta.url));';

/** Our modules do nothing when they are imported, so one that nothing uses can go. */
const releaseImports: Plugin = {
  name: "release-imports",
  setup(build) {
    build.onResolve({ filter: /^node:module$/ }, () => ({ path: resolve("src/cli/release/node-module.ts") }));
    build.onResolve({ filter: /^\.\.?\/.*\.ts$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path),
      sideEffects: false,
    }));
  },
};

/** Its code, and the files that went into it. */
export async function bundleRuntime(kind: RuntimeKind): Promise<{ code: string; sources: string[] }> {
  const [map, code] = await bundle({
    entryPoints: [`src/cli/release/${kind}-runtime.ts`],
    outfile: resolve("runtime.js"),
    platform: "browser",
    format: "iife",
    globalName: RUNTIME_NAME,
    minify: true,
    // V8 parses a whole class again to compile its field initialisers, so they go into the constructor.
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
    legalComments: "none",
    sourcemap: "external",
    sourcesContent: false,
    plugins: [releaseImports, deferModules],
    define: { "import.meta": "moduleMeta" },
    banner: { js: `${FIRST_LINE}\nconst moduleMeta = import.meta;` },
  });
  return { code: code.text, sources: JSON.parse(map.text).sources };
}

function noticeOf(built: ReadonlyMap<string, Uint8Array>, sources: readonly string[]): string {
  const textOf = (path: string): string => new TextDecoder().decode(built.get(`legal/${path}`)!).trim();
  const packages = new Set(sources.flatMap((path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  const paragraphs = [
    "A release build made by dexheap. Besides the program, it holds parts of OpenJDK's class library, changed and\n" +
      `compiled, from ${textOf("openjdk/VERSION")}. Those are Copyright (c) Oracle and/or its affiliates and others, under\n` +
      "the GNU General Public License, version 2, with the Classpath Exception, which leaves the program's own licence\n" +
      "as it is: https://openjdk.org/legal/gplv2+ce.html. Their source is OpenJDK's, with dexheap's guest/ directory.\n" +
      "The notices of the data and code that OpenJDK takes from others are in dexheap's dist/legal/openjdk.",
    `dexheap's runtime:\n\n${readFileSync("LICENSE", "utf8").trim()}`,
    ...[...packages].sort().map((name) => `${name}:\n\n${textOf(`${name}/LICENSE`)}`),
  ];
  return `/*!\n${paragraphs
    .join("\n\n")
    .replaceAll("*/", "* /")
    .replace(/[^\n -~]/g, "")}\n*/\n`;
}

/** By path below dist/, as are the licences in `built`. They lie with the class library, which is all that the API's caller supplies. */
export async function bundleRuntimes(built: ReadonlyMap<string, Uint8Array>): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  for (const kind of Object.keys(RUNTIME_PATHS) as RuntimeKind[]) {
    const { code, sources } = await bundleRuntime(kind);
    files.set(`library/${RUNTIME_PATHS[kind]}`, Buffer.from(noticeOf(built, sources) + code));
  }
  return files;
}
