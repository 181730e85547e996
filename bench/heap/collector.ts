// `node scripts/run.js bench/heap/collector.ts [FILTER]` times the collector with no VM above it.
import type { GcEvent } from "../../src/heap/binding.ts";
import { MIB, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { PATTERNS } from "./patterns.ts";

const LIMIT_BYTES = 256 * MIB;
const RUNS = 3;

const totalMs = (events: GcEvent[]): number =>
  Math.round(events.flatMap(({ pauseMs, stepsMs }) => [pauseMs, ...stepsMs]).reduce((sum, ms) => sum + ms, 0));

/** The first run also pays the system for each page that it touches; the best later run shows the collector alone. */
function measure(pattern: (t: TestHeap) => void) {
  const t = new TestHeap(LIMIT_BYTES, { verifyHeap: false });
  const runs = Array.from({ length: RUNS }, () => {
    const allocatedBefore = t.heap.allocatedBytes;
    pattern(t);
    const events = t.events.splice(0);
    t.handleCount = 0;
    t.heap.collect("explicit");
    t.events.length = 0;
    return { events, allocatedBytes: t.heap.allocatedBytes - allocatedBefore };
  });
  const [first, ...warm] = runs;
  const [{ events, allocatedBytes }] = warm.sort((a, b) => totalMs(a.events) - totalMs(b.events));
  const [young, full] = ["young", "full"].map((kind) => events.filter((event) => event.kind === kind));
  return {
    "allocated MB": Math.round(allocatedBytes / MIB),
    "copied MB": Math.round(events.reduce((sum, { copiedBytes }) => sum + copiedBytes, 0) / MIB),
    young: young.length,
    "young ms": totalMs(young),
    full: full.length,
    "full ms": totalMs(full),
    "first run ms": totalMs(first.events),
  };
}

const chosen = Object.entries(PATTERNS).filter(([name]) => name.includes(process.argv[2] ?? ""));
console.table(Object.fromEntries(chosen.map(([name, pattern]) => [name, measure(pattern)])));
