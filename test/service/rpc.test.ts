import assert from "node:assert/strict";
import { on, once } from "node:events";
import { get } from "node:http";
import { connect as connectTcp } from "node:net";
import { after, describe, test } from "node:test";
import fc from "fast-check";
import { forEachInstance } from "../../src/analysis/graph/heap-graph.ts";
import { readGraph } from "../../src/analysis/graph/read-graph.ts";
import { sourceOfBytes } from "../../src/formats/byte-source.ts";
import type { GcEvent } from "../../src/heap/binding.ts";
import { HistoryKeeper } from "../../src/service/rpc/history.ts";
import { dexheapIn, jarOfSources } from "../embed/guest.ts";
import { connect, GALLERY, HOSTILE, serve } from "./served-run.ts";

function photosIn(dump: Uint8Array): number {
  let count = 0;
  const isPhoto = ({ name }: { name: string }) => name === "Gallery$Photo" || undefined;
  forEachInstance(readGraph(sourceOfBytes("dump", dump)), isPhoto, () => count++);
  return count;
}

async function statusOf(url: string, headers = {}): Promise<number> {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume().statusCode;
}

describe("one busy program", async () => {
  const run = await serve(["-Xmx64m"]);
  const { ask } = await connect(run.url);
  after(() => run.child.kill());

  test("a busy program tells its memory, and its classes add up to what a collection leaves", async () => {
    const { members, memoryUsage } = await ask("getAllocationProfile", { gc: true });
    const photos = members.find((member) => member.class.name === "Gallery$Photo")!;
    assert.deepEqual([members[0].class.name, photos.instancesCurrent, photos.bytesCurrent], ["byte[]", 300, 300 * 32]);
    assert.equal(memoryUsage.heapLimit, 64 << 20);
    const totalBytes = members.reduce((total, { bytesCurrent }) => total + bytesCurrent, 0);
    assert.ok(
      Math.abs(totalBytes / memoryUsage.heapUsage - 1) < 0.02,
      `${totalBytes} against ${memoryUsage.heapUsage}`,
    );
    assert.ok((await ask("getMemoryUsage")).allocated > memoryUsage.allocated);
    assert.equal((await ask("getMetadataUsage")).appClassCount, 4);
    assert.deepEqual(
      (await ask("getVM")).isolates.map(({ id }) => id),
      ["isolates/main"],
    );
  });

  test("an id follows its object through collections, to its values and to what holds it", async () => {
    const { totalCount, instances } = await ask("getInstances", { objectId: "Gallery$Photo", limit: 2 });
    assert.deepEqual([totalCount, instances.length], [300, 2]);
    await ask("collectGarbage");
    const photo = await ask("getObject", { objectId: instances[1].id });
    assert.ok(photo.type === "Instance");
    const values = Object.fromEntries(photo.fields!.map(({ name, value }) => [name, value]));
    assert.deepEqual([values.id, values.isShown], ["9223372036854775807", true]);
    const path = await ask("getRetainingPath", { targetId: instances[1].id });
    assert.ok(path.type === "RetainingPath");
    assert.deepEqual(
      path.elements.map(({ value, parentField }) => [value.valueAsString ?? value.class.name, parentField]),
      [
        ["Gallery$Photo", undefined],
        ["java.lang.Object[]", undefined],
        ["java.util.ArrayList", "elementData"],
        ["Gallery", "photos"],
      ],
    );
    assert.equal(path.description[0], "static Gallery.photos");
  });

  test("an id does not keep its object alive", async () => {
    const { instances } = await ask("getInstances", { objectId: "int[]", limit: 1000 });
    await ask("collectGarbage");
    const answers = await Promise.all(
      instances.filter(({ length }) => length === 16).map(({ id }) => ask("getObject", { objectId: id })),
    );
    assert.ok(answers.some((answer) => answer.type === "Sentinel" && answer.kind === "Collected"));
  });

  test("each thread has its frames and its use of the stack", async () => {
    const { threads } = await ask("getThreads", { limit: 10 });
    const [main, deep] = ["main", HOSTILE].map((name) => threads.find((thread) => thread.name === name)!);
    assert.deepEqual([main.state, main.frames.at(-1)!.method], ["runnable", "main"]);
    assert.deepEqual(
      [deep.state, deep.isDaemon, deep.frames.length, deep.frames[9].line],
      ["timed waiting", true, 10, 9],
    );
    assert.ok(deep.frameCount > 200 && deep.stackUsedBytes > 200 * deep.frames[9].bytes);
    assert.ok(deep.stackUsedBytes < deep.stackLimitBytes / 10);
  });

  test("streams bring collections and a whole heap dump", async () => {
    const { socket, ask } = await connect(run.url);
    const messages = on(socket, "message");
    await assert.rejects(ask("requestHeapSnapshot"), { code: 104 });
    await ask("streamListen", { streamId: "GC" });
    await assert.rejects(ask("streamListen", { streamId: "GC" }), { code: 103 });
    await ask("collectGarbage");
    await ask("streamCancel", { streamId: "GC" });
    await ask("streamListen", { streamId: "HeapSnapshot" });
    await ask("requestHeapSnapshot");
    const [reasons, pieces] = [new Set(), [] as Buffer[]];
    for await (const [data, isBinary] of messages) {
      const start = isBinary ? data.readUInt32LE(0) : undefined;
      const event = JSON.parse(data.subarray(isBinary ? 4 : 0, start)).params?.event;
      if (isBinary) pieces.push(data.subarray(start));
      if (event?.kind === "GC") reasons.add(event.reason);
      if (event?.last) break;
    }
    assert.ok(reasons.has("explicit"));
    assert.equal(photosIn(Buffer.concat(pieces)), 300);
    assert.equal(photosIn(new Uint8Array(await (await fetch(`${run.url}heap.hprof`)).arrayBuffer())), 300);
    socket.close();
  });

  test("only a request with the token, a loopback host and no foreign origin passes", async () => {
    const { origin, port } = new URL(run.url);
    const wrongToken = run.url.replace(/.\/$/, "x/");
    assert.equal(await statusOf(run.url), 200);
    assert.equal(await statusOf(run.url, { host: `localhost:${port}`, origin: `http://localhost:${port}` }), 200);
    for (const url of [`${origin}/`, `${origin}/heap.hprof`, wrongToken]) assert.equal(await statusOf(url), 403);
    await assert.rejects(connect(wrongToken), /403/);
    const foreign: Record<string, string>[] = [
      { host: `example.com:${port}` },
      { host: "localhost.example.com" },
      { origin: "http://example.com" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
    ];
    for (const headers of foreign) {
      assert.equal(await statusOf(run.url, headers), 403);
      await assert.rejects(connect(run.url, { headers }), /403/);
    }
  });

  test("bad parameters are named, nonsense is cut off, and the program goes on", async () => {
    await assert.rejects(ask("getInstances", { objectId: "Gallery", limit: -1 }), /'limit' must be a whole number/);
    await assert.rejects(ask("getInstances", { objectId: "Nothing" }), { code: -32602 });
    await assert.rejects(ask("getObject", { objectId: "objects/99999999" }), { code: -32602 });
    await assert.rejects(ask("getMemoryUsage", { isolateId: "isolates/9" }), /No live isolate/);
    await assert.rejects(ask("constructor" as "getVM"), { code: -32601 });
    const samples = ["[null]", "null", "[]", "{", "\0", ...fc.sample(fc.json(), { seed: 1, numRuns: 40 })];
    for (const messages of [samples, ["x".repeat(100_000)]]) {
      const { socket } = await connect(run.url);
      for (const message of messages) socket.send(message);
      await once(socket, "close");
    }
    const odd = await connect(run.url);
    odd.socket.send(`{"jsonrpc":"2.0","method":"getVM","id":${"[".repeat(3e4)}${"]".repeat(3e4)}}`);
    assert.match(String((await once(odd.socket, "message"))[0]), /"id":null,"error":{"code":-32600/);
    const raw = connectTcp(Number(new URL(run.url).port), "127.0.0.1").end("\x16\x03 no HTTP\r\n\r\n");
    await once(raw.resume(), "close");
    const vanishing = await connect(run.url);
    await vanishing.ask("streamListen", { streamId: "GC" });
    await vanishing.ask("streamListen", { streamId: "HeapSnapshot" });
    vanishing.ask("requestHeapSnapshot").catch(() => {});
    vanishing.socket.terminate();
    assert.equal((await ask("getVersion")).major, 1);
  });

  test("a port in use is refused before the program starts", async () => {
    const result = dexheapIn(".")("run", await jarOfSources({ Gallery: GALLERY }), "--service", new URL(run.url).port);
    assert.deepEqual([result.status, result.stdout], [2, ""]);
    assert.match(result.stderr, /port \d+ for --service: it is in use/);
  });
});

test("the process ends with its program, although a client has stopped reading", async () => {
  const { url, exit } = await serve(["--", "until-collected"]);
  const [deaf, listening] = [await connect(url), await connect(url)];
  await deaf.ask("streamListen", { streamId: "HeapSnapshot" });
  deaf.socket.pause();
  for (let i = 0; i < 3; i++) deaf.ask("requestHeapSnapshot").catch(() => {});
  const closed = once(listening.socket, "close");
  await listening.ask("collectGarbage");
  assert.equal(String((await closed)[1]), "The program has ended.");
  assert.equal((await exit)[0], 7);
  deaf.socket.terminate();
});

test("a waiting program lists the isolates that it has spawned, and stacks are Dalvik's under Dalvik", async (context) => {
  const Parent = `
    import dexheap.isolate.Isolate;
    public class Parent {
      public static void main(String[] args) throws Exception {
        Isolate.builder().name("decoder").heapLimit(8 << 20).spawn(() -> {
          System.out.println("ready");
          for (;;) java.util.concurrent.locks.LockSupport.parkNanos(1_000_000_000L);
        }).join();
      }
    }`;
  const { url, child } = await serve(["--runtime", "dalvik", "-Xss24k"], { Parent });
  context.after(() => child.kill());
  const { ask } = await connect(url);
  const [, { id, name, parentId, heapLimit }] = (await ask("getVM")).isolates;
  assert.deepEqual([name, parentId, heapLimit], ["decoder", "isolates/main", 8 << 20]);
  assert.equal((await ask("getIsolate", { isolateId: id })).name, "decoder");
  await assert.rejects(ask("getThreads", { isolateId: id }), { code: 100 });
  const [main] = (await ask("getThreads")).threads;
  assert.ok(main.stackUsedBytes > 0 && main.stackLimitBytes <= 24 << 10, JSON.stringify(main));
});

test("the history of a long run stays small, and keeps its peak and its longest pause", () => {
  const keeper = new HistoryKeeper();
  for (let i = 0; i < 20_000; i++) {
    const figures = i === 777 ? { usedBytesBefore: 900, stepsMs: [40] } : { usedBytesBefore: 20, stepsMs: [] };
    keeper.addCollection(50 * i, { kind: "young", usedBytes: 10, pauseMs: 1, ...figures } as unknown as GcEvent);
  }
  const { intervals, totalPauseMs } = keeper.historyAt(1e6, 10);
  assert.ok(intervals.length <= 512);
  assert.deepEqual(
    intervals.filter(({ highBytes }) => highBytes > 20).map(({ longestPauseMs }) => longestPauseMs),
    [40],
  );
  assert.equal(totalPauseMs, 20_040);
});
