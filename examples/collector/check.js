// Runs the conformance suite on the example collector: node check.js
import { test } from "node:test";
import { conformanceSuite } from "dexheap/heap";
import collector from "./mark-sweep-compact.js";

for (const { rule, run } of conformanceSuite(collector)) test(rule, run);
