#!/usr/bin/env node
// CommonJS, because starting Node's ES module loader takes a fifth as long as starting Node.
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const bundle = join(__dirname, "..", "dist", "cli.cjs");
if (!existsSync(bundle)) {
  console.error(`dexheap has not been built. Run \`npm run build\` in ${join(__dirname, "..")}.`);
  process.exit(2);
}
if (process.env.DEXHEAP_DEBUG === "1") process.setSourceMapsEnabled(true);
require(bundle);
