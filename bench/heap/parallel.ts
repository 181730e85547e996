// `node scripts/run.js bench/heap/parallel.ts [GRAPH] [MEGABYTES]` times whole collections with one thread and with two.
import { elementSlot, LEFT, MIB, NODE_BYTES, RIGHT, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { type Address, NULL } from "../../src/heap/views.ts";
import { NODE_WORKERS } from "../../src/host/node-workers.ts";
import { median } from "../statistics.ts";
import { buildUp, randomSource } from "./patterns.ts";

const LIMIT_BYTES = 1024 * MIB;
const RUNS = 7;
const TARGET_SPEED_UP = 1.5;
const TREE_DEPTH = 16;
const RECORD_BYTES = 256;
const BRANCHES = 32;

/** Returns the root of their table. */
function writeHistory(t: TestHeap, bytes: number): Address {
  const count = Math.floor(bytes / RECORD_BYTES);
  const table = t.root(t.references(count));
  const slotOf = (index: number): Address => elementSlot(t.at(table), index);
  const random = randomSource();
  const payload = t.root(NULL);
  for (let index = 0; index < count; index++) {
    t.fill(payload, t.bytes(RECORD_BYTES - NODE_BYTES - 16));
    const record = t.node();
    t.fill(record + LEFT, t.at(payload));
    t.fill(record + RIGHT, t.at(slotOf(random(index))));
    t.heap.storeRef(slotOf(index), record);
  }
  return table;
}

const GRAPHS: Record<string, (t: TestHeap, bytes: number) => void> = {
  /** Small nodes in the order of their allocation: the fastest kind to mark alone. */
  trees(t, bytes) {
    while (t.heap.usedBytes < bytes) t.root(buildUp(t, TREE_DEPTH, () => t.node()));
  },
  /** A table of small trees with payloads, filled in a random order, as a cache is. */
  table(t, bytes) {
    const random = randomSource();
    const count = Math.floor(bytes / RECORD_BYTES);
    const table = t.root(t.references(count));
    while (t.heap.usedBytes < bytes) {
      const index = random(count);
      if (t.at(elementSlot(t.at(table), index)) !== NULL) continue;
      const entry = buildUp(t, 2, () => t.bytes(20 + random(100)));
      t.heap.storeRef(elementSlot(t.at(table), index), entry);
    }
  },
  /** Each record links to an earlier one, which is already marked as long as they are met in order. */
  history: writeHistory,
  /** The same records, held by a tree of short arrays. One thread meets them in order, but two start far apart. */
  archive(t, bytes) {
    const level = writeHistory(t, bytes);
    for (let count = Math.floor(bytes / RECORD_BYTES); count > 1; count = Math.ceil(count / BRANCHES)) {
      for (let first = 0; first < count; first += BRANCHES) {
        const branch = t.references(BRANCHES);
        // The mark pops an array's last element first.
        for (let index = first; index < Math.min(count, first + BRANCHES); index++) {
          t.fill(elementSlot(branch, first + BRANCHES - 1 - index), t.at(elementSlot(t.at(level), index)));
        }
        t.heap.storeRef(elementSlot(t.at(level), first / BRANCHES), branch);
      }
    }
    t.fill(level, t.at(elementSlot(t.at(level), 0)));
  },
  /** Small nodes with two edges to anywhere, so that nearly every one misses the cache. */
  tangle(t, bytes) {
    const count = Math.floor(bytes / (NODE_BYTES + 4));
    const random = randomSource();
    const table = t.root(t.references(count));
    const at = (index: number) => elementSlot(t.at(table), index);
    for (let index = 0; index < count; index++) {
      const node = t.node();
      t.heap.storeRef(at(index), node);
    }
    for (let index = 0; index < 2 * count; index++) {
      t.heap.storeRef(t.at(at(index >> 1)) + (index % 2 ? LEFT : RIGHT), t.at(at(random(count))));
    }
  },
};

function measure(build: (t: TestHeap, bytes: number) => void, bytes: number) {
  const heaps = [1, 2, undefined].map((markThreads) => {
    const t = new TestHeap(LIMIT_BYTES, { verifyHeap: false, workers: NODE_WORKERS, markThreads });
    build(t, bytes);
    t.heap.collect("explicit");
    return t.heap;
  });
  const runs = Array.from({ length: RUNS }, () => heaps.map((heap) => heap.collect("explicit").pauseMs));
  const [oneMs, twoMs, defaultMs] = heaps.map((_, index) => median(runs.map((run) => run[index])));
  for (const heap of heaps) heap.dispose();
  return {
    "live MB": Math.round(heaps[1].usedBytes / MIB),
    "one thread, ms": Math.round(oneMs),
    "two, ms": Math.round(twoMs),
    "speed-up": Number((oneMs / twoMs).toFixed(2)),
    [`${TARGET_SPEED_UP} or more`]: oneMs >= TARGET_SPEED_UP * twoMs,
    "by default, ms": Math.round(defaultMs),
  };
}

const [filter = "", megabytes = "500"] = process.argv.slice(2);
const chosen = Object.entries(GRAPHS).filter(([name]) => name.includes(filter));
console.table(Object.fromEntries(chosen.map(([name, build]) => [name, measure(build, Number(megabytes) * MIB)])));
