import assert from "node:assert/strict";
import { createServer } from "node:net";
import { test } from "node:test";
import { PATIENCE_MS } from "../../scripts/support/process.ts";
import { prepareLaunch } from "../../src/api/launch.ts";
import { type RunOptions, runLaunch } from "../../src/api/run.ts";
import { readInput } from "../../src/cli/files.ts";
import { listenOnLoopback } from "../../src/host/loopback.ts";
import { nodeHost } from "../../src/host/node.ts";
import { HostTurns } from "../../src/runtime/threads/host-turns.ts";
import type { Tool } from "../../src/service/tool.ts";
import { library } from "../embed/guest.ts";
import { compileJava } from "../support/vms.ts";

const SOURCE = `public class Main {
  static int turn, trace;
  public static void main(String[] args) throws Exception {
    if (args[0].equals("sleep")) Thread.sleep(1_000_000);
    if (args[0].equals("spin")) for (;;) turn++;
    Thread[] threads = new Thread[3];
    for (int i = 0; i < 3; i++) {
      int id = i;
      threads[i] = new Thread(() -> { for (int n = 0; n < 300_000; n++) trace = trace * 31 + new int[id + n % 3].length; });
      threads[i].start();
    }
    for (Thread thread : threads) thread.join();
    System.exit(trace & 0xffffff);
  }
}`;

async function run(mode: string, tool?: Tool, more: Partial<RunOptions> = {}) {
  const inputs = [readInput(await compileJava(new Map([["Main.java", SOURCE]])))];
  const options = { inputs, library, host: nodeHost(), args: [mode], timeoutMs: PATIENCE_MS, ...more };
  return runLaunch(prepareLaunch(options), options, tool ? [tool] : []);
}

for (const mode of ["spin", "sleep"]) {
  test(`a request reaches a program in a ${mode}, and finds its threads suspended`, async () => {
    const exitCode = await run(mode, (vm) => {
      const turns = HostTurns.of(vm);
      setTimeout(() => {
        vm.scheduler.exit([...vm.scheduler.threads.values()].every(({ top }) => top !== 0) ? 7 : 8);
        turns.noteRequest();
      }, 300);
      return () => {};
    });
    assert.equal(exitCode, 7);
  });
}

test("the host's turns leave the order of a seeded run alone", async () => {
  let turns = 0;
  const interruptOften: Tool = (vm) => {
    HostTurns.of(vm);
    vm.scheduler.sliceWatchers.add(() => {
      turns++;
      vm.scheduler.interrupt();
    });
    return () => {};
  };
  const options = { seed: 1, switchInterval: 500 };
  assert.equal(await run("race", interruptOften, options), await run("race", undefined, options));
  assert.ok(turns > 100);
});

test("a port in use is bad input", async () => {
  const first = createServer();
  const port = await listenOnLoopback(first, 0, "--debug");
  assert.equal((first.address() as { address: string }).address, "127.0.0.1");
  await assert.rejects(listenOnLoopback(createServer(), port, "--debug"), {
    code: "port-unavailable",
    message: /in use/,
  });
  first.close();
});
