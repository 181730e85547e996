// Run by code-cache.ts in a process of its own, with the paths of the class library, hello world and the workout.
// It runs the workers' script on this thread, and saves the bytecode beside it.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { isolateApi } from "../../src/api/isolates/script-api.ts";
import { withTunedEngine } from "../../src/cli/engine.ts";
import { Directory, readInput } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import { bytecodePath, channelOf, NODE_WORKERS } from "../../src/host/node-workers.ts";
import { WORKER_FILES, type Workers } from "../../src/host/workers.ts";

const [libraryPath, hello, workout] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const script = new Script(readFileSync(join(libraryPath, WORKER_FILES.node), "latin1"), {
  filename: WORKER_FILES.node,
});

const startScript: Workers["startScript"] = () => {
  const { port1, port2 } = new (
    require("node:worker_threads") as typeof import("node:worker_threads")
  ).MessageChannel();
  require("node:worker_threads").parentPort = port2;
  script.runInThisContext()(require, import.meta.url);
  return { ...channelOf(port1), onFailure() {}, keepAlive() {}, terminate: async () => port1.close() };
};

const host = { ...nodeHost(), workers: { ...NODE_WORKERS, startScript } };
const { runInIsolate } = isolateApi(async (options) => ({ host, library: new Directory(libraryPath), ...options }));
// Bytecode is good only under the V8 flags that it was saved with. The JIT sets some, and the CLI more.
const save = (): void => writeFileSync(join(libraryPath, bytecodePath()), script.createCachedData());
await runInIsolate({ inputs: [readInput(hello)], jit: "off" }, "Hello.main", ["x"]);
save();
await runInIsolate({ inputs: [readInput(workout)], compileThreshold: 200 }, "Workout.main", []);
save();
withTunedEngine(host).prepareJit();
save();
