import assert from "node:assert/strict";
import { test } from "node:test";
import { NODE_WORKERS } from "../../src/host/node-workers.ts";

test("a worker shares a memory, and answers", async () => {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const worker = NODE_WORKERS.start<WebAssembly.Memory, string>((parent) =>
    parent.listen(({ buffer }) => {
      Atomics.store(new Int32Array(buffer), 3, 42);
      parent.post("stored");
    }),
  );
  worker.keepAlive(true);
  worker.post(memory);
  assert.equal(await new Promise(worker.listen), "stored");
  assert.equal(new Int32Array(memory.buffer)[3], 42);
  await worker.terminate();
});

test("an error that escapes from a worker reaches its parent", async () => {
  const worker = NODE_WORKERS.start(() => {
    throw new RangeError("too far");
  });
  worker.keepAlive(true);
  assert.equal((await new Promise<Error>(worker.onFailure)).message, "too far");
});

test("the process does not wait for a worker unless asked to", () => {
  const waitedFor = () => process.getActiveResourcesInfo().filter((kind) => /Worker|MessagePort/.test(kind)).length;
  const before = waitedFor();
  const worker = NODE_WORKERS.start((parent) => parent.listen(() => {}));
  worker.listen(() => {});
  assert.equal(waitedFor(), before);
  worker.keepAlive(true);
  assert.ok(waitedFor() > before);
  worker.keepAlive(false);
});
