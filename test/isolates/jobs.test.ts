import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fit } from "../../src/api/fit.ts";
import { compare } from "../../src/api/memory/compare.ts";
import { runTests } from "../../src/api/test/tests.ts";
import { readInput } from "../../src/cli/files.ts";
import type { Host } from "../../src/host/host.ts";
import { nodeHost } from "../../src/host/node.ts";
import { NODE_WORKERS } from "../../src/host/node-workers.ts";
import type { HostWorker } from "../../src/host/workers.ts";
import { jarOfSources, library } from "../embed/guest.ts";

const JUNIT = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];
const shapes = readInput(await jarOfSources({ Shapes: readFileSync("test/fit/Shapes.java", "utf8") }));

/** Its workers claim each job as it is offered, so that they do their share however slowly they start. */
function eagerHost(): { host: Host; printed: string[]; delivered(): number } {
  const printed: string[] = [];
  let delivered = 0;
  function startScript<To, From>(): HostWorker<From, To> {
    const worker = NODE_WORKERS.startScript<To, From>(library);
    worker.listen(() => delivered++);
    const post = (message: To) => {
      const { claim } = message as { claim?: Int32Array };
      claim?.fill(1);
      worker.post(claim ? { ...message, claim: new Int32Array(new SharedArrayBuffer(4)) } : message);
    };
    return { ...worker, post };
  }
  const write = (bytes: Uint8Array) => void printed.push(Buffer.from(bytes).toString());
  const streams = { writeStdout: write, writeStderr: write, readStdin: () => 0 };
  return {
    host: { ...nodeHost(), ...streams, workers: { ...NODE_WORKERS, startScript } },
    printed,
    delivered: () => delivered,
  };
}

async function assertSameAnswer(
  answer: (common: { host: Host; library: typeof library; jobs: number }) => Promise<unknown>,
) {
  const [alone, pooled] = [eagerHost(), eagerHost()];
  assert.deepEqual(
    await answer({ host: pooled.host, library, jobs: 2 }),
    await answer({ host: alone.host, library, jobs: 1 }),
  );
  assert.deepEqual(pooled.printed, alone.printed);
  assert.ok(pooled.delivered() > 0 && alone.delivered() === 0);
}

test("fit gives the same answer with workers", async () => {
  await assertSameAnswer((common) => fit({ ...common, inputs: [shapes], args: ["soft", "5000"] }));
});

test("compare finds the same smallest heaps with workers", () =>
  assertSameAnswer(async (common) => {
    const { collectors } = await compare({
      ...common,
      inputs: [shapes],
      args: ["kilobytes", "900"],
      heap: { heapSizeBytes: 4 << 20 },
    });
    return collectors.map(({ minHeapBytes, sameOutput, sizes }) => [minHeapBytes, sameOutput, sizes.length]);
  }));

test("test reports the same results and output with workers, even for a class that reads", {
  skip: !JUNIT.every(existsSync),
}, async () => {
  const bodies = { A: "System.in.read();", B: "", C: 'org.junit.Assert.fail("no");', D: "new byte[1 << 20].clone();" };
  const sourceOf = ([name, body]: string[]) => [
    name,
    `public class ${name} { @org.junit.Test public void runs() throws Exception { System.out.println("${name}"); ${body} } }`,
  ];
  const tests = await jarOfSources(Object.fromEntries(Object.entries(bodies).map(sourceOf)), JUNIT);
  const inputs = [tests, ...JUNIT].map(readInput);
  await assertSameAnswer(async (common) => {
    const results = await runTests({ ...common, inputs, classes: ["B", "A", "C", "D"] });
    return results.map((result) => ({ ...result, timeMs: 0 }));
  });
});
