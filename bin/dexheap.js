#!/usr/bin/env node
// CommonJS, because Node's ES module loader takes milliseconds to start.
const { existsSync, readFileSync } = require("node:fs");
const { wrap } = require("node:module");
const { join } = require("node:path");
const { Script } = require("node:vm");

const dist = join(__dirname, "..", "dist");
// Only the plain spellings of `run` need be told apart here, as the larger bundle has that command too.
const args = process.argv.slice(2);
const firstOperand = args.findIndex((arg) => !arg.startsWith("-"));
const isRun = args[0] === "run" || ["-cp", "-classpath"].includes(args[firstOperand - 1]);
const mayWantMore = args.some((arg) =>
  /^(@|--?agentlib|--(method|debug|service|report|trace|\w+-profile)(=|$))/.test(arg),
);
const filename = join(dist, isRun && !mayWantMore ? "run.cjs" : "cli.cjs");
if (!existsSync(filename)) {
  console.error(`dexheap has not been built. Run \`npm run build\` in ${join(__dirname, "..")}.`);
  process.exit(2);
}

if (process.env.DEXHEAP_DEBUG === "1") {
  process.setSourceMapsEnabled(true);
  require(filename);
} else {
  // The bundle is ASCII, and its last word names its bytecode.
  const source = readFileSync(filename, "latin1");
  // That of the converter and the compiler takes 4 ms to load, which a real library or app repays many times.
  const extent = args.some((arg) => /\.(jar|apk|aar)\b/i.test(arg)) ? "full" : "lean";
  const name = [source.slice(source.lastIndexOf(" ") + 1), extent, process.version, process.arch].join("-");
  const cache = join(dist, `${name}.cache`);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(wrap(source), { filename, cachedData });
  if (!cachedData) require("./save-bytecode.js")(script, cache);
  script.runInThisContext()({}, require, {}, filename, dist);
}
