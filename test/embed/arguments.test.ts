// `call` and a run that starts at a method are given their arguments by different means, and must agree.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CallSession } from "../../src/api/call/session.ts";
import { Text } from "../../src/api/embed/values.ts";
import { run } from "../../src/api/run.ts";
import { readInput } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import { jarOfSources, library } from "./guest.ts";

const Show = `
  import java.io.*;
  import java.util.*;
  public class Show {
    static void show(Object... values) { System.out.print(Arrays.deepToString(values)); }
    static void numbers(byte b, int i, long l, float f, double d) { show(b, i, l, f, d); }
    static void texts(boolean z, char c, String s, CharSequence t) { show(z, c, s, t == null); }
    static void bytes(byte[] bytes) { show(bytes); }
    static void paths(File file, java.nio.file.Path path) { show(file, path); }
    static void streams(InputStream in, Reader reader) throws IOException { show(in.read(), (char) reader.read()); }
    static void rest(int n, String... words) { show(n, words); }
    void app(android.content.Context context, int n) { show(context != null, n); }
    static void either(int n) { show("int"); }
    static void either(boolean z) { show("boolean"); }
    static void width(int n) { show("int"); }
    static void width(long n) { show("long"); }
    static void list(List<String> items) { show(items); }
  }`;

let output = "";
const options = {
  inputs: [readInput(await jarOfSources({ Show }))],
  library,
  files: new Map([["/7", Buffer.from("é")]]),
  host: {
    ...nodeHost(),
    writeStdout(bytes: Uint8Array) {
      output += Buffer.from(bytes);
    },
  },
};
const session = await CallSession.open(options);
const call = (method: string, words: string[]) => session.call({ method, args: words.map((word) => new Text(word)) });

for (const [line, expected] of [
  ["Show.numbers 255 0xffffffff 9007199254740993L 1.5f -0", "[-1, -1, 9007199254740993, 1.5, -0.0]"],
  ["Show::texts TRUE 7 string:null null", "[true, 7, null, true]"],
  ["Show#bytes hex:00ff", "[[0, -1]]"],
  ["Show.bytes [1,200]", "[[1, -56]]"],
  ["Show.bytes /7", "[[-61, -87]]"],
  ["Show.paths 2024 true", "[2024, true]"],
  ["Show.streams /7 /7", "[195, é]"],
  ["Show.rest 1", "[1, []]"],
  ["Show.rest 1 [a] null", "[1, [[a], null]]"],
  ['Show.rest 1 ["a","b"]', "[1, [a, b]]"],
  ["Show.app 3", "[true, 3]"],
  ["Show.either false", "[boolean]"],
  ["Show.width(long) 1", "[long]"],
  ["LShow;->width(I)V 1", "[int]"],
]) {
  test(`call and run read ${line} alike`, async () => {
    const [method, ...args] = line.split(" ");
    output = "";
    assert.deepEqual([await call(method, args), await run({ ...options, method, args })], [{ outcome: "returned" }, 0]);
    assert.equal(output, expected + expected);
  });
}

test("they refuse the same words with the same message", async () => {
  for (const line of ["Show.width 1", "Show.either 1.5", "Show.rest x", "Show.bytes hex:f", "Show.lsit", "Show"]) {
    const [method, ...args] = line.split(" ");
    const refused = await call(method, args);
    assert.ok(refused.outcome === "invalid", line);
    await assert.rejects(
      run({ ...options, method, args }),
      ({ message }: Error) => message.split("\n")[0] === refused.error.split("\n")[0],
    );
  }
});

test("what a run cannot pass, and a file that a call cannot read, are named", async () => {
  await assert.rejects(
    run({ ...options, method: "Show.list", args: ["[]"] }),
    /cannot start at Show.list\(java.util.List\)/,
  );
  assert.match(JSON.stringify(await call("Show.bytes", ["00ff"])), /invalid.*cannot read a file '00ff'.*--input.*hex:/);
});
