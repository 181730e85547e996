import { basename, join } from "node:path";
import { bundle } from "../support/bundle.js";
import { DIST } from "../support/product.ts";

/** The whole CLI and its dependencies as one CommonJS file, by path below dist/. */
export async function bundleCli(): Promise<Map<string, Uint8Array>> {
  const outputs = await bundle({
    entryPoints: ["src/cli/main.ts"],
    outfile: join(DIST, "cli.cjs"),
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
    sourcemap: "linked",
    sourcesContent: false,
  });
  return new Map(outputs.map((output) => [basename(output.path), output.contents]));
}
