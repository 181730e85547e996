import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { PATIENCE_MS } from "../../scripts/support/process.ts";
import { DIST } from "../../scripts/support/product.ts";
import { MB } from "../../src/android/sizes.ts";
import { type Message, ReceivePort, type SendPort, TransferableBytes } from "../../src/api/isolates/ports.ts";
import { isolateApi } from "../../src/api/isolates/script-api.ts";
import { Directory, readInput } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import { NODE_WORKERS } from "../../src/host/node-workers.ts";
import type { Workers } from "../../src/host/workers.ts";
import { library } from "../embed/guest.ts";
import { NEEDS_BROWSER, openPage } from "../support/browser.ts";
import { casesJar } from "./cases.ts";

const { spawnIsolate, runInIsolate, createIsolatePool } = isolateApi(async (options) => ({
  host: nodeHost(),
  library,
  ...options,
}));
const options = { inputs: [readInput(casesJar)], heap: { heapSizeBytes: 32 * MB } };

test("messages come back from a guest as they went", async (context) => {
  const isolate = await spawnIsolate(options);
  context.after(() => isolate.kill());
  const replies = new ReceivePort();
  const echoing = isolate.call("Cases.echo", replies.sendPort);
  const guest = (await replies.receive()) as SendPort;
  const echo = (message: Message) => guest.send(message).then(() => replies.receive());

  const leaf = fc.oneof(
    fc.constant(null),
    fc.boolean(),
    fc.double(),
    fc.integer(),
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    fc.string({ unit: "binary", minLength: 5 }),
    fc.uint8Array(),
    fc.float64Array(),
  );
  const { tree } = fc.letrec<{ tree: Message }>((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie("tree")),
      fc.array(fc.string()).map((items) => new Set(items)),
      fc.array(fc.tuple(fc.string(), tie("tree"))).map((pairs) => new Map(pairs)),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(tree, async (message) => assert.deepEqual(await echo(message), message)),
    { seed: 1, numRuns: 60 },
  );

  const ring: Message[] = [];
  let deep: Message[] = ring;
  for (let i = 0; i < 50_000; i++) deep = [deep];
  ring.push(deep, deep);
  const back = (await echo(deep)) as Message[];
  for (deep = back; deep.length === 1; ) deep = deep[0] as Message[];
  assert.ok(deep[0] === back && deep[1] === back);

  const bytes = Uint8Array.of(1, 2);
  const moved = (await echo(new TransferableBytes(bytes.buffer))) as TransferableBytes;
  assert.deepEqual([bytes.length, moved.take()], [0, Uint8Array.of(1, 2)]);
  await assert.rejects(
    guest.send({ list: [1, { when: new Date() }] } as never),
    /message\.list\[1\]\.when cannot be sent: it is a Date/,
  );
  const [first, second] = [new ArrayBuffer(1), new ArrayBuffer(1)].map((buffer) =>
    [buffer, buffer].map((each) => new TransferableBytes(each)),
  );
  await assert.rejects(guest.send(first), /message\[1\] cannot be sent: it is a second TransferableBytes/);
  await echo(second[0]);
  await assert.rejects(guest.send(second[1]), /a detached buffer/);
  await guest.send("stop");
  assert.equal(await echoing, null);
});

test("a call gives its result or its error, and only running out of memory ends the isolate", async () => {
  const isolate = await spawnIsolate({ ...options, maxSteps: 5e7 });
  const heard: string[] = [];
  isolate.onError(({ name }) => heard.push(name));
  const node = (await isolate.call("Cases.loop")) as Record<string, Message>;
  assert.deepEqual([node.next === node, node.item, node.wide], [true, { x: 1, colour: "BLUE" }, 0n]);
  assert.deepEqual(await Promise.all([isolate.call("Cases.count"), isolate.call("Cases.nested", 1)]), [1, 2]);
  await assert.rejects(isolate.call("java.lang.Integer.parseInt(String)", "x"), {
    reason: "threw",
    stackTrace: /NumberFormat/,
  });
  await assert.rejects(isolate.call("java.lang.Thread.currentThread"), /Cannot send the java.lang.Thread/);
  await assert.rejects(isolate.call("Cases.absent"), { name: "InputError", code: /method/ });
  await assert.rejects(isolate.call("Cases.hoard"), { reason: "out-of-memory" });
  assert.equal((await isolate.exited).reason, "out-of-memory");
  assert.deepEqual(heard, ["IsolateError", "IsolateError", "InputError", "IsolateError"]);
  await assert.rejects(runInIsolate({ ...options, timeoutMs: 200 }, "Cases.spin"), { name: "LimitError" });
});

test("a pool replaces an isolate that dies, and closing it kills those at work", async () => {
  const pool = await createIsolatePool({ ...options, size: 1 });
  const results = await Promise.allSettled(
    ["count", "count", "hoard", "count"].map((name) => pool.call(`Cases.${name}`)),
  );
  assert.deepEqual(
    results.map((each) => (each.status === "fulfilled" ? each.value : each.reason.reason)),
    [1, 2, "out-of-memory", 1],
  );
  const unfinished = [pool.call("Cases.spin"), pool.call("Cases.count")];
  pool.close();
  await Promise.all(unfinished.map((call) => assert.rejects(call, { reason: "killed" })));
});

test("the process waits for an isolate at work, and not for one that is idle or waits for a message", () => {
  const script = `
    const { ReceivePort, openFile, spawnIsolate } = await import(${JSON.stringify(pathToFileURL(join(DIST, "node.js")))});
    const options = { inputs: [await openFile(${JSON.stringify(casesJar)})] };
    const [idle, waiting, port] = [await spawnIsolate(options), await spawnIsolate(options), new ReceivePort()];
    waiting.call("Cases.echo", port.sendPort);
    (await port.receive()).send("late");
    port.receive().then(console.log);`;
  const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    encoding: "utf8",
    timeout: PATIENCE_MS,
  });
  assert.deepEqual([status, stdout], [0, "late\n"]);
});

const PAGE_SCRIPT = `(async () => {
  const { openFile, platform, run, runInIsolate } = await import("/index.js");
  const inputs = [await openFile("/app.jar")];
  const { host, library } = await platform();
  let output = "";
  const writeStdout = (bytes) => (output += new TextDecoder().decode(bytes));
  await run({ inputs, library, host: { ...host, writeStdout }, args: ["collections", "pushBack", "leave"] });
  return output + (await runInIsolate({ inputs }, "Cases.nested", 41));
})()`;

test("in a page, scripts and guests spawn isolates as Web Workers", NEEDS_BROWSER, async (context) => {
  const page = await openPage(context);
  let workers = 0;
  const secondWorker = page.waitForEvent("worker", () => ++workers === 2);
  // Every request is answered here, so none reaches a network.
  await page.route("https://*/**", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body: "" });
    return route.fulfill({ path: pathname === "/app.jar" ? casesJar : join(DIST, pathname) });
  });
  await page.goto("https://app.test/");
  assert.equal(await page.evaluate(PAGE_SCRIPT), "ok\n42");
  await secondWorker;
});

test("an isolate that takes over another's thread has none of its state", async () => {
  let started = 0;
  const startScript: Workers["startScript"] = (files) => {
    started++;
    return NODE_WORKERS.startScript(files);
  };
  const host = { ...nodeHost(), workers: { ...NODE_WORKERS, startScript } };
  const own = { ...options, host, library: new Directory(library.name) };
  const first = await spawnIsolate(own);
  assert.equal(await first.call("Cases.count"), 1);
  first.kill();
  assert.deepEqual([await runInIsolate(own, "Cases.count"), started], [1, 1]);
});
