// `node scripts/run.js bench/heap/chains.ts` builds, collects and frees a long list and a long cycle under each collector.
import { COLLECTORS } from "../../src/heap/collectors/index.ts";
import { collectChain } from "../../src/heap/conformance/capacity-checks.ts";
import { MIB, TestHeap } from "../../src/heap/conformance/test-heap.ts";
import { GrowingTarget } from "../../src/heap/sizing.ts";
import { cpuMs } from "../statistics.ts";

const LIMIT_BYTES = 256 * MIB;
const [WARM_UP, SHORT, LONG] = [300_000, 1_000_000, 10_000_000];

const rows = COLLECTORS.flatMap((collector) =>
  [false, true].map((isCycle) => {
    const [, shortMs, longMs] = [WARM_UP, SHORT, LONG].map((count) => {
      const t = new TestHeap(LIMIT_BYTES, {
        collector,
        verifyHeap: false,
        sizing: new GrowingTarget(LIMIT_BYTES, MIB, 2),
      });
      const startMs = cpuMs();
      collectChain(t, count, isCycle);
      return Math.round(cpuMs() - startMs);
    });
    const ratio = Number((longMs / shortMs).toFixed(1));
    return {
      collector: collector.name,
      graph: isCycle ? "cycle" : "list",
      "1M, CPU ms": shortMs,
      "10M, CPU ms": longMs,
      ratio,
    };
  }),
);
console.table(rows);
