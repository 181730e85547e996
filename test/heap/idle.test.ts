import assert from "node:assert/strict";
import { test } from "node:test";
import type { Pause } from "../../src/heap/binding.ts";
import type { Task } from "../../src/heap/collectors/collector.ts";
import { COLLECTORS } from "../../src/heap/collectors/index.ts";
import { mutate } from "../../src/heap/conformance/model-checks.ts";
import { ModelGraph } from "../../src/heap/conformance/model-graph.ts";
import { elementSlot, KIB, LEFT, MIB, RIGHT, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import type { HeapOptions } from "../../src/heap/heap.ts";
import { IdleScheduler } from "../../src/heap/idle/idle-scheduler.ts";
import { GrowingTarget } from "../../src/heap/sizing.ts";
import { NULL } from "../../src/heap/views.ts";

const FOREVER = Number.POSITIVE_INFINITY;

function watched(limitBytes: number, options: Partial<HeapOptions> = {}) {
  const pauses: Pause[] = [];
  const t = new TestHeap(limitBytes, { ...options, onPause: (pause) => void pauses.push(pause) });
  return { t, pauses, jobs: () => new Set(pauses.map(({ job }) => job)) };
}

/** A table of `count` old nodes, each with its index as its value. */
function oldTable(t: TestHeap, count: number) {
  const table = t.root(t.references(count));
  const slot = (index: number) => elementSlot(t.at(table), index);
  for (let index = 0; index < count; index++) {
    const node = t.node(index);
    t.heap.storeRef(slot(index), node);
  }
  t.heap.collect("explicit");
  return slot;
}

/** On a clock that only the tasks advance. */
function simulated(msOf: (task: Task) => number) {
  const state = { nowMs: 0, pending: [] as Task[], done: [] as string[] };
  const perform = (task: Task, deadlineMs: number): void => {
    const ms = task.size === undefined ? deadlineMs - state.nowMs : msOf(task);
    state.nowMs += ms;
    state.pending = state.pending.filter((other) => other !== task);
    state.done.push(task.name);
    scheduler.record(task, ms);
  };
  const scheduler = new IdleScheduler({ tasks: () => state.pending, perform }, () => state.nowMs);
  const offer = (gapMs: number, ...tasks: Task[]) => {
    Object.assign(state, { pending: tasks, done: [] });
    const deadlineMs = state.nowMs + gapMs;
    const isLeft = scheduler.use(deadlineMs, 0);
    assert.ok(state.nowMs <= deadlineMs, "the deadline is kept");
    return [state.done, isLeft];
  };
  return { scheduler, offer };
}

test("the scheduler learns a job's speed, passes over what will not fit, and fills the gap with a slice", () => {
  const { offer } = simulated(({ size }) => (4 * size!) / MIB);
  for (let count = 0; count < 3; count++) offer(100, { name: "scavenge", size: MIB });
  assert.deepEqual(offer(8, { name: "scavenge", size: MIB }), [["scavenge"], false]);
  assert.deepEqual(offer(8, { name: "scavenge", size: 2 * MIB }, { name: "mark" }), [["mark"], true]);
  assert.deepEqual(offer(0.1, { name: "mark" }), [[], true]);
});

test("one interrupted run does not keep a job from fitting", () => {
  const { scheduler, offer } = simulated(() => 1);
  const task: Task = { name: "scavenge", size: MIB };
  for (const ms of [1, 1, 300]) scheduler.record(task, ms);
  assert.deepEqual(offer(4, task), [["scavenge"], false]);
});

test("a deadline that has passed gets nothing done, and so does a reproducible heap", () => {
  for (const [reproducible, deadlineMs] of [
    [false, 0],
    [true, FOREVER],
  ] as const) {
    const { t, pauses } = watched(16 * MIB, { reproducible });
    for (let count = 0; count < 90; count++) t.bytes(8000);
    assert.equal(t.heap.notifyIdle(deadlineMs), !reproducible);
    assert.deepEqual(pauses, []);
  }
});

for (const collector of COLLECTORS) {
  test(`${collector.name}: a program with idle time between its frames is never stopped in one`, () => {
    const sizing = new GrowingTarget(64 * MIB, 3 * MIB, 2);
    const { t, pauses } = watched(64 * MIB, { collector, sizing, verifyHeap: false });
    const table = t.root(t.references(1000));
    for (let frame = 0; frame < 150; frame++) {
      for (let count = 0; count < 300; count++) {
        const bytes = t.bytes(1000);
        if (count % 8 === 0) t.heap.storeRef(elementSlot(t.at(table), (40 * frame + count / 8) % 1000), bytes);
      }
      assert.equal(t.heap.notifyIdle(FOREVER), false);
    }
    assert.ok(t.heap.usedBytes < 8 * MIB);
    assert.deepEqual(
      pauses.filter(({ isIdle }) => !isIdle),
      [],
    );
  });
}

test("idle time empties sparse pages, and all that led into them follows", () => {
  const count = 120_000;
  const { t, pauses, jobs } = watched(64 * MIB);
  const slot = oldTable(t, count);
  const kept = (step: number) => t.at(slot(count - 8 * step));
  for (let index = 0; index < count; index++) if (index % 8) t.heap.storeRef(slot(index), NULL);
  const handle = t.root(kept(1));
  const weakHandle = t.weakRoot(kept(2));
  const weak = t.reference("weak", handle);
  t.heap.storeRef(t.staticSlot(0), kept(3));
  t.heap.storeRef(t.weakTableSlot(0), kept(4));
  t.heap.storeRef(kept(6) + LEFT, kept(7));
  t.heap.registerFinalizer(kept(5));
  t.heap.collect("explicit");
  const before = pauses.at(-1)!;

  assert.equal(t.heap.notifyIdle(FOREVER), false);
  assert.ok(jobs().has("compact"));
  assert.equal(t.heap.usedBytes, before.usedBytes);
  assert.ok(pauses.at(-1)!.occupiedBytes < before.occupiedBytes - 2 * MIB);
  for (let index = 0; index < count; index += 8) assert.equal(t.valueOf(t.at(slot(index))), index);
  assert.deepEqual(
    [t.at(handle), t.referentOf(weak), t.at(weakHandle), t.at(t.staticSlot(0)), t.at(t.weakTableSlot(0))],
    [1, 1, 2, 3, 4].map(kept),
  );
  assert.equal(t.at(kept(6) + LEFT), kept(7));
  assert.equal(t.heap.takeFinalizable(), NULL);
  t.heap.storeRef(slot(count - 40), NULL);
  t.heap.collect("explicit");
  assert.equal(t.valueOf(t.heap.takeFinalizable()), count - 40);
});

test("without idle time, a large old space is marked in slices that allocation paces", () => {
  const count = 300_000;
  const { t, pauses } = watched(64 * MIB, { sizing: new GrowingTarget(64 * MIB, MIB, 1.2), verifyHeap: false });
  const slot = oldTable(t, count);
  pauses.length = 0;
  for (let index = 0; !pauses.some(({ kind }) => kind === "full"); index = (index + 1) % count) {
    // Moves an old node from a slot that may be unscanned to one that may not be.
    const [low, high] = [t.at(slot(index)), t.at(slot(count - 1 - index))];
    t.heap.storeRef(slot(index), high);
    t.heap.storeRef(slot(count - 1 - index), low);
    const payload = t.bytes(40);
    t.heap.storeRef(t.at(slot(index)) + LEFT, payload);
    t.bytes(1000);
  }
  assert.ok(pauses.filter(({ kind, job }) => kind === "step" && job === "mark").length >= 2);
  assert.ok(pauses.every(({ job }) => job !== "full"));
  t.heap.verify();
  assert.equal(new Set(Array.from({ length: count }, (_, index) => t.valueOf(t.at(slot(index))))).size, count);
});

test("a dead node on a dirty card does not keep a dead list through a sliced mark", () => {
  const { t } = watched(64 * MIB, { idleStress: true, verifyHeap: false });
  const list = t.root(NULL);
  for (let count = 0; count < 20_000; count++) t.prepend(list);
  const neighbour = t.root(t.node());
  t.heap.storeRef(t.at(neighbour) + RIGHT, t.at(list));
  t.heap.collect("explicit");
  const head = t.at(list);
  t.heap.storeRef(t.at(neighbour) + RIGHT, NULL);
  t.release(list);
  const known = t.events.length;
  while (!t.events.slice(known).some(({ isConcurrent }) => isConcurrent)) {
    t.heap.rememberRange(head + RIGHT, 4);
    t.bytes(100);
  }
  assert.ok(t.heap.usedBytes < 16 * KIB);
});

test("random mutations agree with the model while every idle job runs between them", () => {
  const seen = new Set<string>();
  for (let seed = 100; seed < 104; seed++) {
    const { t, jobs } = watched(64 * MIB, { idleStress: true });
    mutate(new ModelGraph(t), seed, 1500);
    for (const job of jobs()) seen.add(job);
  }
  assert.deepEqual([...seen].sort(), ["compact", "full", "mark", "scavenge", "sweep"]);
});
