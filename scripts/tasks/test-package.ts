// `npm run test:package [-- NODE...]` installs the package outside the checkout, from a tarball and from a git URL,
// and uses it on this Node and on each one that is named. The git URL gives the last commit.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { sampleFiles } from "../../test/manual/project.ts";
import { listFiles } from "../support/files.ts";
import { typedPath } from "../support/options.ts";

const SHIPPED = [
  "LICENSE",
  "NOTICE.md",
  "dist/legal/openjdk/VERSION",
  "dist/legal/commander/LICENSE",
  "java/dexheap/test/Leaks.java",
];
const TYPE_CHECK = "--strict --module nodenext --target es2022 --lib es2023,dom use.ts".split(" ");

function execute(cwd: string, [command, ...args]: string[], env = process.env): { stdout: string; stderr: string } {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: "utf8" });
  assert.equal(status, 0, `${command} ${args.join(" ")}\n${stdout}${stderr}`);
  return { stdout, stderr };
}

async function install(project: string, source: string): Promise<void> {
  cpSync("test/package", project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  writeFileSync(join(project, "app.jar"), (await sampleFiles())["app.jar"]);
  execute(project, ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source]);
  const files = listFiles(join(project, "node_modules/dexheap"), "");
  for (const path of SHIPPED) assert.ok(files.includes(path), `The package lacks ${path}.`);
  assert.deepEqual(
    files.filter((path) => /\.(map|tmp|partial)$/.test(path)),
    [],
  );
  for (const path of files.filter((each) => /^dist\/[^/]+\.cache$/.test(each))) {
    const [, bundle, name] = /^dist\/(\w+)-(\w+)-/.exec(path)!;
    const source = readFileSync(join(project, "node_modules/dexheap/dist", `${bundle}.cjs`), "latin1");
    assert.ok(source.endsWith(name) && path.includes(process.version), `${path} is stale.`);
  }
  execute(project, [process.execPath, resolve("node_modules/typescript/bin/tsc"), ...TYPE_CHECK]);
}

/** With nothing but Node on the PATH, and so no Java. */
function use(project: string, node: string): string {
  const bin = mkdtempSync(join(project, "path-"));
  symlinkSync(node, join(bin, "node"));
  const env = { PATH: bin, DEXHEAP_CACHE: join(bin, "cache") };
  const dexheap = (...args: string[]): { stdout: string; stderr: string } =>
    execute(project, ["node_modules/.bin/dexheap", ...args], env);
  const version = execute(project, [node, "--version"]).stdout.trim();

  // V8 would complain on stderr of a flag that it lacks.
  for (const tier of ["-Xint", "-Xcomp"])
    assert.deepEqual(dexheap("run", "app.jar", tier), { stdout: "hi\n1000 rows\n", stderr: "" });
  const bytecode = listFiles(join(project, "node_modules/dexheap/dist"), ".cache");
  assert.ok(
    bytecode.some((name) => name.startsWith("run-") && name.includes(version)),
    `No bytecode was kept for ${version}.`,
  );
  const { minHeapBytes } = JSON.parse(dexheap("fit", "app.jar", "--json", "--", "1000000").stdout);
  assert.equal(Math.round(minHeapBytes / 1e6), 8);
  assert.deepEqual(execute(project, [node, "use.js"], env), { stdout: "hi\ntrue\n8\n42\n", stderr: "" });
  return version;
}

const nodes = [process.execPath, ...process.argv.slice(2).map(typedPath)];
const scratch = mkdtempSync(join(tmpdir(), "dexheap-package-"));
try {
  const tarball = execute(".", ["npm", "pack", "--silent", "--pack-destination", scratch]).stdout.trim();
  const sources = {
    tarball: join(scratch, tarball),
    git: `git+${pathToFileURL(".")}#${execute(".", ["git", "rev-parse", "HEAD"]).stdout.trim()}`,
  };
  for (const [kind, source] of Object.entries(sources)) {
    await install(join(scratch, kind), source);
    for (const node of nodes) console.log(`ok   ${kind} on Node ${use(join(scratch, kind), node)}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
