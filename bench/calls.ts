// Usage: node scripts/run.js bench/calls.ts
// The cost of a warm call from TypeScript, and the memory that a thousand disposed VMs leave behind.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { DIST } from "../scripts/support/product.ts";
import type * as Api from "../src/cli/node-api.ts";
import { median } from "./statistics.ts";

const CALLS = 200_000;
const ROUNDS = 7;
const VMS = 1000;

const { createVm }: typeof Api = await import(pathToFileURL(resolve(DIST, "node.js")).href);
const vm = await createVm({ inputs: [] });
const list = vm.construct("java.util.ArrayList");
const subjects: Record<string, (i: number) => unknown> = {
  "two ints": (i) => vm.call("java.lang.Integer.sum", i, 1),
  "a string in and out": () => vm.call("java.util.regex.Matcher.quoteReplacement", "some secret text"),
  "an instance method": () => list.call("size"),
  "an overload, chosen each time": (i) => vm.call("java.lang.Math.floorMod", i, 7),
};

for (const [name, call] of Object.entries(subjects)) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const before = process.cpuUsage();
    for (let i = 0; i < CALLS; i++) call(i);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / CALLS;
  });
  console.log(`${name}: ${median(rounds).toFixed(2)} µs of CPU a call`);
}
vm.dispose();

for (let count = 1; count <= VMS; count++) {
  const each = await createVm({ inputs: [] });
  each.call("java.lang.Integer.sum", count, 1);
  each.dispose();
  if (count % (VMS / 5) === 0) console.log(`after ${count} VMs: ${process.memoryUsage.rss() >> 20} MB resident`);
}
