// Every command and API entry, on each workload that it grows with.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DIST } from "../../scripts/support/product.ts";
import type { WORKLOADS } from "./workloads.ts";

const api: typeof import("../../src/cli/node-api.ts") = await import(pathToFileURL(join(DIST, "node.js")).href);
const heaps: typeof import("../../src/api/heap/index.ts") = await import(pathToFileURL(join(DIST, "heap.js")).href);
const { host, library } = await api.platform();

/** A command line, in which {n} is the size, or a use of the API. Both run among the workload's files. */
export type Job = string | readonly [name: string, run: (size: number) => unknown];

const file = (name: string): { name: string; bytes: Uint8Array } => ({
  name,
  bytes: new Uint8Array(readFileSync(name)),
});
const on = (...names: string[]) => ({ host: { ...host, writeStdout() {} }, library, inputs: names.map(file) });
const holding = (size: number) => ({ ...on("app.jar"), args: [String(size)] });
const texts = (size: number): string[] => Array.from({ length: size }, (_, index) => `text ${index}`);

const inVm = (use: (vm: InstanceType<typeof api.GuestVm>, size: number) => unknown) => async (size: number) => {
  const vm = await api.createVm(on("app.jar"));
  await use(vm, size);
  vm.dispose();
};

async function repeat(count: number, step: (index: number) => unknown): Promise<void> {
  for (let index = 0; index < count; index++) await step(index);
}

const ON_CODE: readonly Job[] = [
  "run app.jar",
  "dx app.jar -o out.dex",
  "check app.jar --verify",
  "layout app.jar Main",
];

export const CASES: Readonly<Record<keyof typeof WORKLOADS, readonly Job[]>> = {
  classes: [
    ...ON_CODE,
    "run app.dex",
    "dump app.dex",
    "call app.dex --method Main.key --all-call-sites",
    "build app.dex -o app.mjs",
    ["convertToDex", () => api.convertToDex([file("app.jar")])],
    ["disassemble", () => [...api.disassemble([file("app.dex")])]],
    ["check", () => api.check(on("app.dex"))],
    [
      "callAllSites",
      async () => {
        for await (const _ of api.callAllSites(await api.CallSession.open(on("app.dex")), "Main.key"));
      },
    ],
  ],
  "methods in a class": ON_CODE,
  "branches in a method": ["run app.jar -Xcomp", "dump app.jar"],
  items: [
    "run app.jar --report run.html --trace trace.json --heap-dump out.hprof -- {n}",
    "fit app.jar --report fit.html -- {n}",
    "compare app.jar -- {n}",
    ["run", (size) => api.run(holding(size))],
    ["fit", (size) => api.fit(holding(size))],
    ["compare", (size) => api.compare(holding(size))],
    ["vm.collect, dumpHeap", inVm((vm, size) => [vm.call("Objects.hold", size), vm.collect(), vm.dumpHeap(() => {})])],
    [
      "a list in, toJS out",
      inVm((vm, size) => (vm.call("Objects.echo", texts(size)) as InstanceType<typeof api.JavaObject>).toJS()),
    ],
    ["runInIsolate", (size) => api.runInIsolate(on("app.jar"), "Objects.echo", texts(size))],
    [
      "ManagedHeap",
      (size) => {
        const heap = new heaps.ManagedHeap();
        const Link = heap.defineLayout("Link", { next: "ref" });
        let last = heap.allocate(Link);
        for (let i = 0; i < 5 * size; i++) {
          const next = last;
          last = heap.allocate(Link, { next });
          next.release();
        }
        heap.collect();
      },
    ],
    [
      "ArcHeap",
      (size) => {
        const heap = new heaps.ArcHeap();
        const Link = heap.defineClass("Link", { fields: { next: "strong" } });
        heap.autoreleasePool(() => {
          const links = Array.from({ length: size }, () => heap.create(Link).autorelease());
          for (let i = 1; i < size; i++) links[i].set("next", links[i - 1]);
          heap.leakedCycles();
        });
      },
    ],
  ],
  "items in a dump": [
    "inspect app.hprof --report heap.html",
    "inspect app.hprof app.hprof",
    ["inspect, inspectionPage", () => api.inspectionPage(api.inspect(file("app.hprof"), { tree: true }), library)],
  ],
  calls: [
    "call app.jar --batch calls.txt --json",
    ["vm.call", inVm((vm, size) => repeat(10 * size, (i) => vm.call("Objects.twice", i)))],
    [
      "vm.callAsync, watch",
      inVm((vm, size) => {
        vm.watch("Objects.twice", () => {});
        return repeat(size, (i) => vm.callAsync("Objects.twice", [i]));
      }),
    ],
    [
      "createIsolatePool",
      async (size) => {
        const pool = await api.createIsolatePool({ ...on("app.jar"), size: 2 });
        await Promise.all(Array.from({ length: size }, (_, i) => pool.call("Objects.twice", i)));
        pool.close();
      },
    ],
  ],
  tests: [
    "test app.jar junit.jar hamcrest.jar --junit-xml results.xml",
    ["runTests", () => api.runTests(on("app.jar", "junit.jar", "hamcrest.jar"))],
  ],
  records: [
    "inspect log.txt --mapping mapping.txt --report log.html",
    "devices phone.txt",
    ["inspect, inspectionText", () => api.inspectionText(api.inspect(file("log.txt")))],
    ["readMapping", () => api.readMapping("mapping.txt", file("mapping.txt").bytes)],
    ["readDevice", () => api.readDevice("phone.txt", file("phone.txt").bytes)],
  ],
};
