import { test } from "node:test";
import { COLLECTORS } from "../../src/heap/collectors/index.ts";
import { conformanceSuite } from "../../src/heap/conformance/suite.ts";

for (const collector of COLLECTORS) {
  for (const { rule, run } of conformanceSuite(collector)) test(`${collector.name}: ${rule}`, run);
}
