import { basename, join } from "node:path";
import { bundle } from "../support/bundle.js";
import { DIST } from "../support/product.ts";

/** The CLI and the API, by path below dist/. */
export async function bundleProduct(): Promise<Map<string, Uint8Array>> {
  const shared = { sourcemap: "linked", sourcesContent: false } as const;
  // One CommonJS file with its dependencies inside is what Node starts fastest.
  const cli = await bundle({
    ...shared,
    entryPoints: ["src/cli/main.ts"],
    outfile: join(DIST, "cli.cjs"),
    format: "cjs",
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
  return new Map([...cli, ...api].map((output) => [basename(output.path), output.contents]));
}
