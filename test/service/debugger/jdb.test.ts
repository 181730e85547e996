// OpenJDK's own jdb, against the built CLI.
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { debuggeeJar, lineOf, NEEDS_JDB, startDebuggee, startDexheap, startJdb } from "./processes.ts";

const NO_WAIT = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=*:0";

/** What jdb prints when a thread stops, up to its next prompt. Its answer to the command may come in between. */
const stop = (what: string, method: string, comment: string): RegExp =>
  new RegExp(`${what}[\\s\\S]*?Debuggee\\S*\\.${method}\\(\\), line=${lineOf(comment)} [\\s\\S]*?\\w+\\[1\\] `);

async function attachAtStart(context: TestContext, flags: string[], steps: string[]) {
  const { program, port } = await startDebuggee(context, ["--debug", "0", ...flags], steps);
  const jdb = startJdb(context, ["-attach", `127.0.0.1:${port}`]);
  await jdb.expect(/VM Started[\s\S]*main\[1\] /);
  return { program, jdb };
}

test(
  "jdb stops a hot compiled loop, steps, reads dead variables, and catches an OutOfMemoryError",
  NEEDS_JDB,
  async (t) => {
    const { program, port } = await startDebuggee(t, [NO_WAIT, "-Xmx8m", "--debug-jit", "log"], ["hot", "fill"]);
    await program.find(/listens on 127\.0\.0\.1 only, not on \*/);
    await program.expect(/spinning/);
    await program.find(/compiled Debuggee\.spin@/);
    await program.find(/compiled Debuggee\.outer@/);

    const jdb = startJdb(t, ["-attach", `127.0.0.1:${port}`]);
    await jdb.expect(/> /);
    await jdb.ask(`stop at Debuggee:${lineOf("hot")}`, stop("Breakpoint hit", "spin", "hot"));
    await jdb.ask(
      "where",
      new RegExp(
        `\\[1\\] Debuggee.spin \\(Debuggee.java:${lineOf("hot")}\\)\\s+\\[2\\] Debuggee.middle \\(Debuggee.java:${lineOf("spin")}\\)\\s+\\[3\\] Debuggee.outer .*\\s+\\[4\\] Debuggee.main .*\\s+main\\[1\\]`,
      ),
    );
    const [, sum, i] = await jdb.ask(
      "locals",
      /arguments:\s+seed = 6\s+Local variables:\s+unused = 42\s+half = 3.0\s+scratch = instance of Debuggee\$Point.*\s+sum = (-?\d+)\s+i = (-?\d+)\s/,
    );
    // The first n odd numbers add up to n squared. The loop ran for as long as jdb took to start, so its ints may have
    // overflowed, and then they take the same squares away again.
    const steps = Number(i) & 0x7fff_ffff;
    assert.equal(BigInt(sum), BigInt(Math.min(steps, 2 ** 31 - steps)) ** 2n);
    await jdb.evaluate("print scratch", /scratch = "\(6, 5\)"/);
    await jdb.ask("up", /main\[2\]/);
    await jdb.ask("locals", /seed = 6\s+isLong = true\s+Local variables:\s+dead = 106\s/);

    await jdb.ask(`clear Debuggee:${lineOf("hot")}`, /Removed/);
    await jdb.ask("step", stop("Step completed", "mix", "mix"));
    await jdb.ask("next", stop("Step completed", "mix", "mixed"));
    await jdb.evaluate("print doubled - value * 2 + value", new RegExp(` = ${i}\\s`));
    await jdb.ask("step up", stop("Step completed", "spin", "hot"));
    await jdb.ask("next", stop("Step completed", "spin", "after"));

    await jdb.ask("catch java.lang.OutOfMemoryError", /Set all java.lang.OutOfMemoryError|Deferring/);
    await jdb.evaluate("set Debuggee.isDone = true", /= true = true/);
    await jdb.ask(
      "cont",
      new RegExp(
        `Exception occurred: java.lang.OutOfMemoryError \\(to be caught at: Debuggee.fill\\(\\), line=${lineOf("catch")} [\\s\\S]*main\\[1\\] `,
      ),
    );
    await jdb.ask("where", new RegExp(`Debuggee.fill \\(Debuggee.java:${lineOf("fill")}\\)`));
    await jdb.evaluate('print Debuggee.greet("full", 2)', /= "fullfull"/);
    await jdb.ask(`stop at Debuggee:${lineOf("caught")}`, /Set breakpoint/);
    await jdb.ask("cont", stop("Breakpoint hit", "fill", "caught"));
    await jdb.evaluate("print error", /OutOfMemoryError: Failed to allocate/);
    await jdb.ask("cont", /The application exited/);
    assert.equal(await program.exit, 0);
    assert.match(program.output, /survived\n[\s\S]*end\n/);
  },
);

test("jdb sets variables, fields and elements, calls methods, and watches a field", NEEDS_JDB, async (t) => {
  const { program, jdb } = await attachAtStart(
    t,
    ["--gc-stress", "--verify-heap", "--collector", "copying"],
    ["edit", "oops"],
  );
  await jdb.ask(`stop at Debuggee:${lineOf("edit")}`, /Deferring breakpoint/);
  await jdb.ask("run", stop("Breakpoint hit", "edit", "edit"));
  await jdb.evaluate('set text = "abab"', /= "abab"/);
  await jdb.evaluate("set count = 12345", /= 12345 = 12345/);
  await jdb.evaluate("set numbers[1] = 9", /= 9 = 9/);
  await jdb.evaluate("set point.y = 8", /= 8 = 8/);
  await jdb.evaluate("dump numbers", /1, 9, 3/);
  await jdb.evaluate("dump point", /x: 3\s+y: 8/);
  await jdb.evaluate('print new java.lang.StringBuilder("x").append(count).length()', /= 6\s/);
  await jdb.evaluate('print Debuggee.greet("ab", -1)', /IllegalArgumentException/);
  await jdb.ask("watch Debuggee.counter", /Set watch/);
  await jdb.ask("cont", stop("is 0, will be 1", "edit", "count"));
  await jdb.ask("trace methods", /main\[1\] /);
  await jdb.ask("cont", /Method entered:.*Point.toString[\s\S]*main\[1\] /);
  await jdb.ask("cont", /Method exited: return value = "\(3, 8\)"[\s\S]*main\[1\] /);
  await jdb.ask("untrace", /main\[1\] /);
  await jdb.ask("cont", stop("IllegalStateException \\(uncaught\\)", "main", "throw"));
  await jdb.ask("cont", /The application exited/);
  assert.equal(await program.exit, 1);
  assert.match(program.output, /edited abab 12345 9 \(3, 8\) 1\n/);
  assert.match(program.output, /Exception in thread "main" [\s\S]*java.lang.IllegalStateException: oops/);
});

test(
  "dexheap connects to a jdb that listens, which sees each thread, and stops once before a lock",
  NEEDS_JDB,
  async (t) => {
    const jdb = startJdb(t, ["-connect", "com.sun.jdi.SocketListen:localAddress=127.0.0.1,port=0"]);
    const [, port] = await jdb.expect(/Listening at address: \S+:(\d+)\s/);
    const agent = `-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:${port},suspend=y,server=n`;
    const program = startDexheap(t, [agent, "-cp", await debuggeeJar(), "Debuggee", "work"]);
    await jdb.expect(/VM Started[\s\S]*main\[1\] /);
    await jdb.ask(`stop at Debuggee:${lineOf("contend")}`, /Deferring/);
    await jdb.ask(`stop at Debuggee:${lineOf("blocked")}`, /Deferring/);
    await jdb.ask("run", stop('"thread=worker"', "lambda\\$work\\$0", "contend"));
    await jdb.ask("cont", stop('"thread=main"', "work", "blocked"));
    await jdb.ask("threads", /Group main:\s+\S+ +main +running \(at breakpoint\)\s+\S+ +worker +waiting in a monitor/);
    await jdb.ask("where all", /worker:\s+\[1\] Debuggee.lambda\$work\$0 [\s\S]*java.lang.Thread.run/);
    await jdb.ask("cont", /The application exited/);
    assert.equal(await program.exit, 0);
  },
);

test("a client that vanishes leaves nothing behind, and the next can attach", NEEDS_JDB, async (t) => {
  const { program, port } = await startDebuggee(t, ["--debug", "0"], ["hot"]);
  const first = startJdb(t, ["-attach", `127.0.0.1:${port}`]);
  await first.expect(/VM Started[\s\S]*main\[1\] /);
  await first.ask(`stop at Debuggee:${lineOf("hot")}`, /Deferring/);
  await first.ask("run", stop("Breakpoint hit", "spin", "hot"));
  first.kill();
  await program.expect(/spinning/);

  const second = startJdb(t, ["-attach", `127.0.0.1:${port}`]);
  await second.expect(/> /);
  await second.ask("suspend", /All threads suspended/);
  const [, id] = await second.ask("threads", /Thread\)(\S+) +main /);
  await second.ask(`thread ${id}`, /main\[1\] /);
  await second.ask("where", /Debuggee.spin/);
  await second.evaluate("set Debuggee.isDone = true", /= true = true/);
  await second.ask("exit", /$/);
  assert.equal(await program.exit, 0);
});

test("jdb stops where compiled code throws, and changes a variable of the frame that catches", NEEDS_JDB, async (t) => {
  const { program, jdb } = await attachAtStart(t, ["--debug-jit", "log"], ["retry"]);
  await jdb.ask("catch java.lang.UnsupportedOperationException", /Set all|Deferring/);
  await jdb.ask("run", stop('to be caught at: Debuggee.retry.*"thread=main"', "fail", "fail"));
  await program.find(/compiled Debuggee\.retry@/);
  await jdb.ask("locals", /round = 200000\s+Local variables:\s+twice = 400000\s+main\[1\] /);
  await jdb.ask("up", /main\[2\] /);
  await jdb.evaluate("set caught = caught + 5", /= 200005\s/);
  await jdb.ask("cont", /The application exited/);
  await program.expect(/caught 200006\n/);
});
