import { spawnSync } from "node:child_process";
import { basename, join } from "node:path";
import type { Plugin } from "esbuild";
import { BuildError, bundle } from "../support/bundle.js";
import { cached } from "../support/cache.ts";
import { hashOf } from "../support/files.ts";
import { DIST } from "../support/product.ts";

/** Each takes several milliseconds to load, and few runs use it. */
const DEFERRED_MODULES = /^(fflate\/browser|node:child_process)$/;

/** Loads a module when one of its exports is first used. esbuild's imports read through the prototype each time. */
const deferModules: Plugin = {
  name: "defer-modules",
  setup(build) {
    const namespace = "deferred";
    build.onResolve({ filter: DEFERRED_MODULES }, (args) =>
      args.namespace === namespace ? undefined : { path: args.path, namespace },
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `module.exports = Object.create(new Proxy({}, {
        get: (_, name) => (name === "__esModule" ? true : require(${JSON.stringify(path)})[name]),
      }));`,
      resolveDir: process.cwd(),
    }));
  },
};

/** The CLI and the API, by path below dist/. */
export async function bundleProduct(): Promise<Map<string, Uint8Array>> {
  const shared = { sourcemap: "linked", sourcesContent: false } as const;
  // One CommonJS file with its dependencies inside is what Node starts fastest. Names stay, for profiles.
  const cli = await bundle({
    ...shared,
    entryPoints: ["src/cli/main.ts"],
    outfile: join(DIST, "cli.cjs"),
    format: "cjs",
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: "none",
    plugins: [deferModules],
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
  const api = await bundle({
    ...shared,
    entryPoints: ["src/api/index.ts"],
    outfile: join(DIST, "index.js"),
    packages: "external",
  });
  const files = new Map([...cli, ...api].map((output) => [basename(output.path), output.contents]));

  // V8 checks only the length of the source that a cache was made from, so the source names its own cache.
  const key = hashOf(process.version, files.get("cli.cjs")!);
  const source = Buffer.concat([files.get("cli.cjs")!, Buffer.from(`// cli-${key}.cache`)]);
  return files
    .set("cli.cjs", source)
    .set(`cli-${key}.cache`, await cached("code-cache", key, () => compileAhead(source)));
}

/** V8's bytecode for every function. It is made in a new process, since a cache is good only under the same V8 flags. */
function compileAhead(source: Uint8Array): Uint8Array {
  const program = `
    v8.setFlagsFromString("--no-lazy");
    const script = new vm.Script(require("node:module").wrap(fs.readFileSync(0, "utf8")), { filename: "cli.cjs" });
    v8.setFlagsFromString("--lazy");
    process.stdout.write(script.createCachedData());`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--eval", program], {
    input: source,
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new BuildError(`The CLI bundle does not compile:\n${stderr}`);
  return stdout;
}
