import assert from "node:assert/strict";
import { test } from "node:test";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { mutate } from "../../src/heap/conformance/model-checks.ts";
import { ModelGraph } from "../../src/heap/conformance/model-graph.ts";
import { elementSlot, KIB, LEFT, MIB, NODE_BYTES, RIGHT, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import type { HeapOptions } from "../../src/heap/heap.ts";
import { FasterWay } from "../../src/heap/marking/faster-way.ts";
import { NULL } from "../../src/heap/views.ts";
import { NODE_WORKERS } from "../../src/host/node-workers.ts";
import type { Workers } from "../../src/host/workers.ts";
import { isShared } from "../../src/wasm/link.ts";

const COUNT = 200_000;

/** Nodes and weak references that point at one another at random. Returns how to let go of a random few. */
function randomGraph(options: Partial<HeapOptions>) {
  const t = new TestHeap(64 * MIB, { verifyHeap: false, workers: NODE_WORKERS, ...options });
  const generator = xoroshiro128plus(7);
  const table = t.root(t.references(COUNT));
  const anySlot = () => elementSlot(t.at(table), uniformInt(generator, 0, COUNT - 1));
  for (let index = 0; index < COUNT; index++) {
    const node = t.node(index, index % 2 ? "weak" : "node");
    t.heap.storeRef(elementSlot(t.at(table), index), node);
  }
  for (let count = 0; count < COUNT; count++) {
    t.heap.storeRef(t.at(anySlot()) + (count % 2 ? LEFT : RIGHT), t.at(anySlot()));
  }
  const dropAndCollect = () => {
    for (let count = 0; count < COUNT / 50; count++) t.heap.storeRef(anySlot(), NULL);
    const { usedBytes } = t.heap.collect("explicit");
    const cleared: number[] = [];
    for (let ref = t.heap.takeClearedReference(); ref !== NULL; ref = t.heap.takeClearedReference()) {
      cleared.push(t.valueOf(ref));
    }
    return { usedBytes, cleared: cleared.sort((a, b) => a - b) };
  };
  return { heap: t.heap, dropAndCollect };
}

test("four threads keep the same objects and clear the same references as one", () => {
  const [alone, together] = [1, 4].map((markThreads) => randomGraph({ markThreads, reproducible: true }));
  // A busy machine may not run the helpers in any one mark.
  for (let marks = 0; marks < 5 || (together.heap.helpersWork < COUNT / 4 && marks < 500); marks++) {
    assert.deepEqual(together.dropAndCollect(), alone.dropAndCollect());
  }
  assert.ok(together.heap.helpersWork >= COUNT / 4);
  assert.equal(alone.heap.helpersWork, 0);
  together.heap.verify();
  together.heap.dispose();
  assert.deepEqual(together.dropAndCollect(), alone.dropAndCollect());
});

test("random mutations agree with the model with idle work and parallel marking forced on", () => {
  const t = new TestHeap(64 * MIB, { idleStress: true, markThreads: 2, workers: NODE_WORKERS });
  mutate(new ModelGraph(t), 1, 2000);
  t.heap.dispose();
  assert.ok(t.events.some(({ isConcurrent }) => isConcurrent));
});

test("by default, marking follows whichever of one thread and several is faster at the time", () => {
  const choice = new FasterWay();
  const teamsShare = (teamSpeed: number): number => {
    const turns = Array.from({ length: 200 }, () => {
      const { isTeamsTurn } = choice;
      choice.record(isTeamsTurn, isTeamsTurn ? teamSpeed : 1, 2);
      return isTeamsTurn;
    });
    return turns.slice(100).filter(Boolean).length / 100;
  };
  assert.deepEqual(
    [1.6, 0.8, 1.6, 1].map(teamsShare).map((share) => Math.round(10 * share) / 10),
    [1, 0, 1, 0],
  );
});

function countingWorkers(processors: number) {
  const count = { running: 0 };
  const start = () => {
    count.running++;
    return { post() {}, onFailure() {}, terminate: async () => void count.running-- };
  };
  return { count, workers: { processors: () => processors, start } as unknown as Workers };
}

test("threads start only for many objects and with processors to spare, and one that never comes is not missed", () => {
  const threadsFor = (objects: number, processors: number, reproducible = false): number => {
    const { count, workers } = countingWorkers(processors);
    const t = new TestHeap(256 * MIB, { workers, reproducible, verifyHeap: false });
    t.root(t.bytes(100 * MIB));
    const list = t.root(NULL);
    for (let count = 0; count < objects; count++) t.prepend(list);
    assert.equal(t.heap.collect("explicit").usedBytes, 100 * MIB + 4 * KIB + objects * NODE_BYTES);
    const started = count.running;
    t.heap.dispose();
    assert.equal(count.running, 0);
    return started;
  };
  assert.deepEqual([threadsFor(1000, 8), threadsFor(2e6, 1), threadsFor(2e6, 8, true)], [0, 0, 0]);
  assert.deepEqual([threadsFor(2e6, 2), threadsFor(2e6, 64)], [1, 3]);
});

test("a host without shared memory does all the same work alone", () => {
  const { count, workers } = countingWorkers(4);
  const saved = { SharedArrayBuffer };
  Reflect.deleteProperty(globalThis, "SharedArrayBuffer");
  const t = new TestHeap(64 * MIB, { idleStress: true, markThreads: 2, workers });
  Object.assign(globalThis, saved);
  mutate(new ModelGraph(t), 2, 1500);
  assert.deepEqual([isShared(t.views.memory), isShared(new TestHeap().views.memory)], [false, true]);
  assert.equal(count.running, 0);
});

test("dropped heaps give their shared memory back", () => {
  const before = process.memoryUsage.rss();
  for (let count = 0; count < 40; count++) new TestHeap().views.fill(1, 200 * MIB, 204 * MIB);
  assert.ok(process.memoryUsage.rss() - before < 80 * MIB);
});
