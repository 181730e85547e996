// The entry of every npm script: `node scripts/run.js TASK [ARG...]`. It is plain JavaScript because it must work
// in a fresh clone, before anything that understands TypeScript is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [task, ...args] = process.argv.slice(2);

function installMissingDependencies() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  if (names.every((name) => existsSync(join(root, "node_modules", name)))) return;
  console.error("Installing dependencies");
  // Without --ignore-scripts, npm would run `prepare`, which is this file.
  const command = "npm ci --include=dev --ignore-scripts --global=false --no-audit --no-fund";
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

installMissingDependencies();
const entry = task.endsWith(".ts") ? resolve(task) : join(root, "scripts", "tasks", `${task}.ts`);
process.env.INIT_CWD ??= process.cwd();
process.env.DEXHEAP_CACHE ??= join(root, ".cache", "dexheap");
process.chdir(root);
process.argv = [process.argv[0], entry, ...args];
const { bundleScript } = await import("./support/bundle.js");
process.setSourceMapsEnabled(true);
try {
  await import(pathToFileURL((await bundleScript(entry)).path).href);
} catch (error) {
  if (error?.name !== "BuildError") throw error;
  console.error(error.message);
  process.exitCode = 1;
}
