import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { TimelineRecorder } from "../../src/analysis/timeline/recorder.ts";
import type { CreateOptions } from "../../src/api/embed/guest-vm.ts";
import { ManagedHeap } from "../../src/api/heap/index.ts";
import { nodeHost } from "../../src/host/node.ts";
import type { TraceEvent } from "../../src/report/timeline/trace.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { dexheapIn, jarOfSources, vmOf } from "../embed/guest.ts";
import { withSteadyClock } from "../support/clock.ts";

const jar = jarOfSources({
  App: `
    import android.os.*;
    import android.view.Choreographer;
    public class App {
      static Object last;
      static volatile boolean isDone;
      static void litter() { for (int i = 0; i < 700; i++) last = new byte[1000]; }
      static void sleeping() throws Exception { for (int i = 0; i < 6; i++) { litter(); Thread.sleep(60); } }
      static void drawing(int frames) {
        Looper.prepare();
        Choreographer.getInstance().postFrameCallback(new Choreographer.FrameCallback() {
          int count;
          public void doFrame(long nanos) {
            Trace.beginSection("</script>\\"draw");
            litter();
            Trace.endSection();
            Trace.setCounter("count", ++count);
            if (count == frames) Looper.myLooper().quit();
            else Choreographer.getInstance().postFrameCallback(this);
          }
        });
        Looper.loop();
      }
      static void drawingBesideWork() {
        new Thread(() -> { while (!isDone) {} }).start();
        drawing(8);
        isDone = true;
      }
      public static void main(String[] args) { drawing(Integer.parseInt(args[0])); }
    }`,
});

async function idleCollectionsIn(
  context: TestContext,
  method: string,
  options: Partial<CreateOptions> = {},
): Promise<number> {
  const vm = await vmOf([await jar], {
    host: withSteadyClock(context, nodeHost()),
    verifyHeap: true,
    refreshRateHz: 20,
    ...options,
  });
  let count = 0;
  vm.onCollection(({ reason }) => void (reason === "idle" && count++));
  vm.call(`App.${method}`);
  vm.dispose();
  return count;
}

test("the collector works while every thread waits for a timer", async (context) => {
  assert.ok((await idleCollectionsIn(context, "sleeping")) > 0);
});

test("it works between frames although another thread is busy", async (context) => {
  assert.ok((await idleCollectionsIn(context, "drawingBesideWork")) > 0);
});

test("it does not when told not to, nor in a reproducible run", async (context) => {
  assert.equal(await idleCollectionsIn(context, "sleeping", { idleCollection: false }), 0);
  assert.equal(await idleCollectionsIn(context, "sleeping", { seed: 1 }), 0);
  assert.equal(await idleCollectionsIn(context, "sleeping", { seed: 1, ordinaryPauses: true }), 0);
});

test("notifyIdle frees a VM's garbage if there is time, and the timeline shows that in a gap", async () => {
  const timeline = new TimelineRecorder();
  const vm = await vmOf([await jar], { timeline });
  vm.call("App.litter");
  const { usedBytes } = vm.heap;
  vm.notifyIdle(performance.now() - 1);
  assert.equal(vm.heap.usedBytes, usedBytes);
  assert.equal(vm.notifyIdle(Infinity), false);
  assert.ok(vm.heap.usedBytes < usedBytes - 600_000);
  const [pause, gap] = [timeline.timeline.pauses.at(-1)!, timeline.timeline.idleGaps.at(-1)!];
  assert.ok(gap.startMs <= pause.startMs && pause.endMs <= gap.endMs);
  assert.throws(() => vm.notifyIdle(Date.now() + 5), /performance\.now/);
  await assert.rejects(vmOf([await jar], { timeline }), /already has a VM/);
});

test("notifyIdle does the same for a heap without a VM", () => {
  const reasons: string[] = [];
  const heap = new ManagedHeap({ onCollection: ({ reason }) => reasons.push(reason) });
  const bytes = heap.defineArray("Bytes", "u8");
  heap.scope(() => Array.from({ length: 700 }, () => heap.allocateArray(bytes, 1000)));
  heap.notifyIdle(performance.now() - 1);
  assert.deepEqual(reasons, []);
  heap.notifyIdle(Infinity);
  assert.deepEqual([reasons[0], heap.statistics.usedBytes], ["idle", 0]);
  assert.throws(() => heap.notifyIdle(Number.NaN), /deadline/);
});

test("run saves frames, sections and counters as a page and as a trace", async (context) => {
  const directory = scratchDirectory(context, {});
  const dexheap = dexheapIn(directory);
  const result = dexheap("run", await jar, "--report", "a.html", "--trace=a.json", "--refresh-rate", "120", "--", "9");
  assert.equal(result.status, 0, result.stderr);
  assert.match(result.stderr, /9 frames/);
  assert.match(readFileSync(join(directory, "a.html"), "utf8"), /Frames, against 8.33 ms/);
  const events: TraceEvent[] = JSON.parse(readFileSync(join(directory, "a.json"), "utf8")).traceEvents;
  const [frames, sections] = [/^(Late f|F)rame$/, /^<\/script>"draw$/].map((name) =>
    events.filter((event) => name.test(event.name)),
  );
  assert.deepEqual([frames.length, sections.length], [9, 9]);
  for (const [index, { ts, dur }] of sections.entries()) {
    assert.ok(frames[index].ts! <= ts! && ts! + dur! <= frames[index].ts! + frames[index].dur!);
  }
  assert.equal(events.findLast(({ name }) => name === "count")?.args?.value, 9);
});

test("a limit ends an endless program with its timeline saved, and bad options start nothing", async (context) => {
  const directory = scratchDirectory(context, {});
  const dexheap = dexheapIn(directory);
  assert.equal(dexheap("run", await jar, "--trace", "a.json", "--timeout", "300ms", "--", "-1").status, 124);
  assert.ok(existsSync(join(directory, "a.json")));
  assert.match(dexheap("run", await jar, "--refresh-rate", "1000").stderr, /from 1 to 240/);
  assert.match(dexheap("run", await jar, "--trace", "b", "--report", "./b").stderr, /also the file of --report/);
  assert.match(dexheap("run", await jar, "--input", "a.json", "--trace", "a.json").stderr, /also an input/);
  assert.equal(dexheap("run", await jar, "--report", ".").status, 2);
});
