import { basename, join } from "node:path";
import type { OutputFile, Plugin } from "esbuild";
import { WORKER_FILES } from "../../src/host/workers.ts";
import { bundle } from "../support/bundle.js";
import { DIST } from "../support/product.ts";

/** Each takes several milliseconds to load, and few runs use it. */
const DEFERRED_MODULES =
  /^(fflate\/browser|node:child_process|lossless-json|@noble\/hashes\/(utils|legacy\.js)|@exodus\/bytes\/encoding-lite\.js|pbf|d3-array|ws|json-rpc-2\.0|fastest-levenshtein)$/;

/** Loads a module when one of its exports is first used. esbuild's imports read through the prototype each time. */
export const deferModules: Plugin = {
  name: "defer-modules",
  setup(build) {
    const namespace = "deferred";
    build.onResolve({ filter: DEFERRED_MODULES }, (args) =>
      args.namespace === namespace ? undefined : { path: args.path, namespace, sideEffects: false },
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `module.exports = Object.create(new Proxy({}, {
        get: (_, name) => (name === "__esModule" ? true : require(${JSON.stringify(path)})[name]),
      }));`,
      resolveDir: process.cwd(),
    }));
  },
};

/** bin/dexheap.js chooses between them: the first has no command but `run`. */
export const CLI_BUNDLES = ["run.cjs", "cli.cjs"];

/** One CommonJS file with its dependencies inside is what Node starts fastest. Names stay, for profiles. */
function bundleCli(name: string): Promise<OutputFile[]> {
  return bundle({
    // For DEXHEAP_DEBUG in a checkout. The package leaves the maps out.
    sourcemap: "linked",
    sourcesContent: false,
    entryPoints: ["src/cli/main.ts"],
    outfile: join(DIST, name),
    format: "cjs",
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: "none",
    plugins: [deferModules],
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl", IS_RUN_BUNDLE: String(name === CLI_BUNDLES[0]) },
    banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
}

/** What an isolate's thread runs. src/host starts them. */
async function bundleWorkers(): Promise<[path: string, bytes: Uint8Array][]> {
  const settings = { minifyWhitespace: true, lineLimit: 200, legalComments: "none", format: "iife" } as const;
  const [node] = await bundle({
    ...settings,
    entryPoints: ["src/cli/worker.ts"],
    plugins: [deferModules],
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl" },
    format: "cjs",
    banner: { js: '(function (require, bundleUrl) { "use strict";' },
    footer: { js: "})" },
  });
  const [web] = await bundle({ ...settings, entryPoints: ["src/api/isolates/web-worker.ts"], platform: "browser" });
  return [
    [`library/${WORKER_FILES.node}`, node.contents],
    [`library/${WORKER_FILES.web}`, web.contents],
  ];
}

/** The CLI, the API and the script of reports, by path below dist/. */
export async function bundleProduct(): Promise<Map<string, Uint8Array>> {
  const cli = (await Promise.all(CLI_BUNDLES.map(bundleCli))).flat();
  const api = await bundle({
    entryPoints: ["src/cli/node-api.ts"],
    outfile: join(DIST, "node.js"),
    packages: "external",
  });
  const pages = await bundle({
    entryPoints: { "dump-page": "src/report/browser/dump-page.ts", "live-page": "src/service/live/script.ts" },
    outdir: DIST,
    platform: "browser",
    target: "es2022",
    format: "iife",
    minify: true,
  });
  // With its dependencies inside, so that a page can import it without a bundler.
  const web = await bundle({
    entryPoints: ["src/api/index.ts"],
    outfile: join(DIST, "index.js"),
    platform: "browser",
    minifyWhitespace: true,
    lineLimit: 200,
  });
  const heap = await bundle({
    entryPoints: ["src/api/heap/index.ts"],
    outfile: join(DIST, "heap.js"),
    platform: "browser",
  });
  const files = new Map([...cli, ...api, ...web, ...heap].map((output) => [basename(output.path), output.contents]));
  // These lie with the class library, which is all that the API's caller supplies.
  for (const [path, bytes] of await bundleWorkers()) files.set(path, bytes);
  for (const page of pages) files.set(`library/${basename(page.path)}`, page.contents);
  return files;
}
