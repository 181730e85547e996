import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { runProcess } from "../../scripts/support/process.ts";
import { CLI } from "../../scripts/support/product.ts";
import { NEEDS_BROWSER, openPage } from "../support/browser.ts";
import { keepNamedBy } from "../support/release.ts";
import { compileJava } from "../support/vms.ts";

// Outside the repository, where dexheap and its packages cannot be found.
const directory = mkdtempSync(join(tmpdir(), "dexheap-release-"));
after(() => rmSync(directory, { recursive: true }));

const optional = await compileJava(new Map([["Absent.java", "public class Absent {}"]]));
const jar = await compileJava(new Map([["App.java", readFileSync("test/release/App.java", "utf8")]]), [
  "-cp",
  optional,
]);
const node = (...args: string[]) => runProcess(process.execPath, args);
const build = (name: string, ...flags: string[]) => node(CLI, "build", jar, "-o", join(directory, name), ...flags);

const [plain, kept] = [join(directory, "plain.mjs"), join(directory, "kept.mjs")];
const KEEP = ["App$Plugin", "App$Tool", "proxy:App$Unforeseen", "App$Unforeseen"].map((each) => `--keep=${each}`);
const EXPORTS = ["add", "divide", "mirror", "lengths"].map((name) => `--export=App.${name}`);
for (const { exit, stderr } of await Promise.all([
  build("plain.mjs", "-Xmx16m", "-Dflavour=mint"),
  build("kept.mjs", "--main=App", "-Xint", ...KEEP, ...EXPORTS, "--export=delete=App.reverse"),
])) {
  assert.equal(exit, 0, stderr);
}

test("initialisers run when the program runs, in Java's order", async () => {
  assert.equal((await node(plain, "order")).stdout, "main\neager\n1\n");
});

test("reflection by constant names, enums and proxies needs no --keep", async () => {
  assert.equal((await node(plain, "foreseen", "GREEN")).stdout, "found by a constant\nGREEN\nhello, proxy\n");
});

test("the heap limit and the properties of the build hold in the run", async () => {
  assert.equal((await node(plain, "limit")).stdout, "15 of 16\nmint\n");
});

test("an uncaught exception has its message and its line", async () => {
  const { exit, stderr } = await node(plain, "throw");
  assert.equal(exit, 1);
  assert.match(stderr, /ArrayIndexOutOfBoundsException: length=1; index=5\n\tat App\.main\(App\.java:43\)/);
});

test("a module runs when it is started through a link", async () => {
  symlinkSync(plain, join(directory, "link.mjs"));
  assert.equal((await node(join(directory, "link.mjs"), "order")).stdout, "main\neager\n1\n");
});

for (const [args, keep, output] of [
  [["class", "App$Plugin"], "App$Plugin", "plugin\n"],
  [["method", "unused"], "App$Tool", "1 2\n"],
  [["proxy", "App$Unforeseen"], "App$Unforeseen", "true\n"],
] as const) {
  test(`a ${args[0]} that was left out is exit 69, which the guest cannot catch and its --keep mends`, async () => {
    const refused = await node(plain, ...args);
    assert.deepEqual([keepNamedBy(refused), refused.stdout], [keep, ""]);
    assert.equal((await node(kept, ...args)).stdout, output);
  });
}

test("a class that never existed is not found, and one of the library's that was left out is exit 69", async () => {
  assert.equal((await node(plain, "class", "no.Such")).stdout, "java.lang.ClassNotFoundException: no.Such\n");
  assert.equal(keepNamedBy(await node(plain, "class", "java.util.zip.Adler32")), "java.util.zip.Adler32");
  assert.equal(keepNamedBy(await node(plain, "proxy", "java.lang.Runnable")), "proxy:java.lang.Runnable");
});

test("a class whose superclass is missing fails to load as it does in a debug run", async () => {
  assert.equal((await node(plain, "optional")).stdout, "Failed resolution of: LAbsent;\n");
});

test("exported methods convert their values, and throw", async () => {
  const app = await import(pathToFileURL(kept).href);
  assert.deepEqual([app.add(1, 2n ** 40n), app.add("a", "b")], [2n ** 40n + 1n, "ab"]);
  assert.deepEqual(app.lengths(["one", "three"]).toJS(), { one: 3, three: 5 });
  assert.deepEqual(app.delete(Uint8Array.of(1, 2, 3)).toJS(), Uint8Array.of(3, 2, 1));
  const point = app.mirror({ x: 1, y: 2 });
  assert.deepEqual([point.toJS(), point.call("sum")], [{ x: 2, y: 1 }, 3]);
  assert.throws(
    () => app.divide(1, 0),
    (error: { stackTrace(): string }) =>
      error instanceof app.JavaException && /divide by zero\n\tat App\.divide/.test(error.stackTrace()),
  );
});

test("the declarations accept right calls and refuse wrong ones", () => {
  const user = join(directory, "user.mts");
  writeFileSync(
    user,
    `import { add, delete as reverse, run } from "./kept.mjs";
    export const values: [bigint, string | null, Uint8Array, Promise<number>] =
      [add(1, 2n), add("a", "b"), reverse([1])!.toJS(), run(["order"])];
    add(1, "b");`,
  );
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2020.d.ts"],
    types: [],
    skipDefaultLibCheck: true,
  };
  const errors = ts.getPreEmitDiagnostics(ts.createProgram([user], options));
  assert.deepEqual(
    errors.map(({ file, start }) => file?.getLineAndCharacterOfPosition(start!).line),
    [3],
  );
});

test("a page runs the module", NEEDS_BROWSER, async (context) => {
  const page = await openPage(context);
  // Every request is answered here, so none reaches a network.
  await page.route("**/*", (route) =>
    route.fulfill(route.request().url().endsWith(".mjs") ? { path: kept } : { contentType: "text/html", body: "" }),
  );
  await page.goto("https://app.test/");
  const script = `import("/app.mjs").then(async (app) => {
    let text = "";
    const exit = await app.run(["foreseen", "RED"], { host: { writeStdout: (bytes) => (text += String.fromCharCode(...bytes)) } });
    return [exit, text, app.add("a", "b")];
  })`;
  assert.deepEqual(await page.evaluate(script), [0, "found by a constant\nRED\nhello, proxy\n", "ab"]);
});

for (const [flag, message] of [
  ["--keep=App$Plugni", /matches nothing/],
  ["--export=App.ad", /has no method ad\./],
  ["--export=run=App.add", /is taken/],
] as const) {
  test(`${flag} is refused, and nothing is written`, async () => {
    const { exit, stderr } = await build("refused.mjs", flag);
    assert.deepEqual([exit, existsSync(join(directory, "refused.mjs"))], [2, false]);
    assert.match(stderr, message);
  });
}
