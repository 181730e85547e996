import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { Profile } from "pprof-format";
import { PATIENCE_MS } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";
import { prepareLaunch } from "../../src/api/launch.ts";
import { runLaunch } from "../../src/api/run.ts";
import { readInput } from "../../src/cli/files.ts";
import { recordingTool } from "../../src/cli/tools/recordings.ts";
import { nodeHost } from "../../src/host/node.ts";
import type { CpuProfile } from "../../src/service/profiles/cpuprofile.ts";
import { dexheapIn, library } from "../embed/guest.ts";
import { withSteadyClock } from "../support/clock.ts";
import { compileJava } from "../support/vms.ts";

const SOURCE = readFileSync("test/service/Profiled.java", "utf8");
const lineOf = (comment: string): number => SOURCE.split("\n").findIndex((line) => line.endsWith(`// ${comment}`)) + 1;
const jar = resolve(await compileJava(new Map([["Profiled.java", SOURCE]])));
const directory = mkdtempSync(join(tmpdir(), "profiles-"));
const dexheap = dexheapIn(directory);
after(() => rmSync(directory, { recursive: true }));

/**
 * What `allocate` makes at each line: objects, and bytes as ART charges them. Which are sampled shifts with all that
 * the library allocates first. With a third of the bytes each, an error of 15% is five standard deviations.
 */
const PATTERN = {
  node: [1_200_000, 1_200_000 * 32],
  ints: [400_000, 400_000 * 96],
  kept: [9375, 9375 * 4096],
};

function assertNear(actual: number, expected: number, tolerance: number): void {
  assert.ok(Math.abs(actual - expected) <= tolerance * expected, `${actual} is not near ${expected}`);
}

/** Through pprof-format, which shares no code with the writer. */
function readAllocations(name: string) {
  const profile = Profile.decode(gunzipSync(readFileSync(join(directory, name))));
  const text = (index: number | bigint): string => profile.stringTable.strings[Number(index)];
  const frameOf = (id: number | bigint): string => {
    const [{ functionId, line }] = profile.location.find((each) => each.id === id)!.line;
    const { name, filename } = profile.function.find((each) => each.id === functionId)!;
    return `${text(name)} ${text(filename)}:${line}`;
  };
  assert.deepEqual(
    profile.sampleType.map(({ type }) => text(type)),
    ["alloc_objects", "alloc_space", "inuse_objects", "inuse_space"],
  );
  return profile.sample.map(({ locationId, value, label }) => ({
    frames: locationId.map(frameOf),
    values: value.map(Number),
    className: text(label[0].str),
  }));
}

/** The time in each stack, by its names from the root down. */
function readTimes(name: string) {
  const profile: CpuProfile = JSON.parse(readFileSync(join(directory, name), "utf8"));
  const paths = new Map([[1, ""]]);
  for (const { id, children } of profile.nodes) {
    for (const child of children)
      paths.set(child, `${paths.get(id)}/${profile.nodes[child - 1].callFrame.functionName}`);
  }
  assert.equal(profile.samples.length, profile.timeDeltas.length);
  const msIn = (pattern: RegExp): number =>
    profile.timeDeltas
      .slice(1)
      .reduce((ms, delta, i) => (pattern.test(paths.get(profile.samples[i])!) ? ms + delta / 1000 : ms), 0);
  return { profile, msIn };
}

const allocated = dexheap("run", jar, "--allocation-profile", "known.pprof", "--debug-jit", "log", "--", "allocate");

test("an allocation profile agrees with a known pattern, through an inlined call", () => {
  assert.equal(allocated.status, 0, allocated.stderr);
  assert.match(allocated.stderr, /(compiled|restored) Profiled\.allocate@/);
  const samples = readAllocations("known.pprof");
  for (const [comment, [objects, bytes]] of Object.entries(PATTERN)) {
    const own = samples.filter(({ frames }) => frames[0].endsWith(` Profiled.java:${lineOf(comment)}`));
    const total = (column: number): number => own.reduce((sum, { values }) => sum + values[column], 0);
    assertNear(total(0), objects, 0.15);
    assertNear(total(1), bytes, 0.15);
    if (comment === "kept") assert.equal(total(3), total(1));
    else assert.ok(total(3) < bytes / 100);
  }
  const node = samples.find(({ className }) => className === "Profiled$Node")!;
  const inner = [
    `Profiled.node Profiled.java:${lineOf("node")}`,
    `Profiled.allocate Profiled.java:${lineOf("calls node")}`,
  ];
  assert.deepEqual(node.frames.slice(0, 2), inner);
  assert.match(node.frames[2], /^Profiled.main /);
});

test("Go's pprof reads the same pattern", {
  skip: spawnSync("pprof", ["-h"]).error !== undefined && "pprof is missing",
}, () => {
  const args = ["-top", "-lines", "-unit=byte", "known.pprof"];
  const { stdout, stderr } = spawnSync("pprof", args, { cwd: directory, encoding: "utf8" });
  for (const [comment, [, bytes]] of Object.entries(PATTERN)) {
    const row = new RegExp(`^ *(\\d+)B .* Profiled.java:${lineOf(comment)}$`, "m").exec(stdout);
    assertNear(Number(row?.[1] ?? assert.fail(stdout + stderr)), bytes, 0.15);
  }
});

test("a CPU profile divides the time among short inlined loops, and shows waiting as idle", async (context) => {
  const host = withSteadyClock(context, nodeHost());
  const options = { inputs: [readInput(jar)], library, host, args: ["compute", "sleep"] };
  const tools = [recordingTool({ cpuProfile: join(directory, "known.cpuprofile") }, "Profiled")];
  assert.equal(await runLaunch(prepareLaunch(options), options, tools), 0);
  const { profile, msIn } = readTimes("known.cpuprofile");
  assertNear(msIn(/^\/\(idle\)$/), 200, 0.02);
  const [heavy, light] = ["heavy", "light"].map((name) =>
    msIn(new RegExp(`^/\\(thread main\\)/Profiled.main/Profiled.compute/Profiled.${name}/Profiled.churn$`)),
  );
  assertNear(heavy / light, 3, 0.15);
  const churn = profile.nodes.find(
    ({ callFrame, hitCount }) => callFrame.functionName === "Profiled.churn" && hitCount > 0,
  )!;
  assert.deepEqual([churn.callFrame.url, churn.callFrame.lineNumber + 1], ["Profiled.java", lineOf("churn")]);
  assert.deepEqual(churn.positionTicks, [{ line: lineOf("churn"), ticks: churn.hitCount }]);
});

for (const [ending, status] of [
  ["exit", 3],
  ["oops", 1],
  ["spin", 124],
] as const) {
  test(`profiles are written when the run ends with code ${status}`, () => {
    const flags = [
      "--cpu-profile",
      `${ending}.cpuprofile`,
      "--allocation-profile",
      `${ending}.pprof`,
      "--max-steps",
      "5e7",
    ];
    assert.equal(dexheap("run", jar, ...flags, "--", "allocate", ending).status, status);
    assert.ok(readTimes(`${ending}.cpuprofile`).msIn(/Profiled.allocate/) > 0);
    assert.ok(readAllocations(`${ending}.pprof`).some(({ className }) => className === "byte[]"));
  });
}

for (const [activity, ...flags] of [["spin"], ["rest"], ["read", "--seed", "1"]]) {
  test(`Ctrl-C in a ${activity} saves every recording, and then has its usual effect`, async (context) => {
    const files = { "cpu-profile": "cpuprofile", "allocation-profile": "pprof", report: "html", trace: "json" };
    const outputs = Object.entries(files).map(([option, extension]) => `--${option}=${activity}-cut.${extension}`);
    const child = spawn(process.execPath, [CLI, "run", jar, ...outputs, ...flags, "--", "allocate", "say", activity], {
      cwd: directory,
    });
    context.after(() => child.kill("SIGKILL"));
    await once(child.stdout, "data");
    child.kill("SIGINT");
    assert.deepEqual(await once(child, "exit", { signal: AbortSignal.timeout(PATIENCE_MS) }), [null, "SIGINT"]);
    assert.ok(readTimes(`${activity}-cut.cpuprofile`).msIn(/Profiled.allocate/) > 0);
    const kept = readAllocations(`${activity}-cut.pprof`).filter(({ className }) => className === "byte[]");
    assertNear(
      kept.reduce((bytes, { values }) => bytes + values[3], 0),
      PATTERN.kept[1],
      0.15,
    );
    assert.match(readFileSync(join(directory, `${activity}-cut.html`), "utf8"), /<\/html>\s*$/);
    assert.match(
      JSON.stringify(JSON.parse(readFileSync(join(directory, `${activity}-cut.json`), "utf8"))),
      /scavenge/i,
    );
  });
}

test("a profile that cannot be written is refused before the program runs", () => {
  const before = readdirSync(directory);
  for (const flags of [
    ["--cpu-profile", "."],
    ["--cpu-profile", "same", "--allocation-profile", "./same"],
  ]) {
    const { status, stderr } = dexheap("run", jar, ...flags, "--", "oops");
    assert.equal(status, 2);
    assert.doesNotMatch(stderr, /oops/);
  }
  assert.deepEqual(readdirSync(directory), before);
});
