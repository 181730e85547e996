import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { findJdk } from "../../../scripts/build/jdk/find.ts";
import { compileJava, runOracle } from "../../support/vms.ts";
import { Conversation, NEEDS_JDB, startDexheap } from "./processes.ts";

const AGENT = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0";
const jarOf = (name: string) =>
  compileJava(new Map([[name, readFileSync(`test/service/debugger/${name}`, "utf8")]]), ["-g"]);

test(
  "stepping shows the lines and variables that it shows on HotSpot, also in frames that were compiled",
  NEEDS_JDB,
  async (t) => {
    const launch = [AGENT, "-cp", await jarOf("Stepped.java"), "Stepped"];
    const programs = [
      new Conversation(t, findJdk().java, launch),
      startDexheap(t, launch),
      startDexheap(t, ["-Xcomp", "--collector", "copying", "--gc-stress", ...launch]),
    ];
    const ports = await Promise.all(programs.map(async (each) => (await each.expect(/address: (\d+)\n/))[1]));
    const { stdout, stderr } = await runOracle({
      classPath: [await jarOf("Tracer.java")],
      mainClass: "Tracer",
      flags: ["-XX:TieredStopAtLevel=1"],
      args: ports,
    });
    assert.equal(stderr, "");
    const [expected, ...traces] = stdout.split("--\n").map((trace) => trace.trim().split("\n"));
    assert.ok(expected.length > 80);
    for (const trace of traces.slice(0, 2)) assert.deepEqual(trace, expected);
    assert.deepEqual(await Promise.all(programs.map(({ exit }) => exit)), [0, 0, 0]);
  },
);
