import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import type { Browser, Page } from "playwright-core";
import { packApk } from "../../examples/apk.ts";
import { DIST } from "../../scripts/support/product.ts";
import { formatSize } from "../../src/android/sizes.ts";
import { convertToDex } from "../../src/api/convert.ts";
import { readInput } from "../../src/cli/files.ts";
import { DumpBuilder } from "../analysis/dump-builder.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { dexheapIn, jarOfSources } from "../embed/guest.ts";
import { launchBrowser, NEEDS_BROWSER, newPage } from "../support/browser.ts";
import { drop, resultOf, servePlayground } from "./playground.ts";

const APP = `public class App {
  static int depth(int n) { return depth(n + 1) + 1; }
  static String twice(String text, int n) { return text.repeat(2) + n; }
  public static void main(String[] args) throws Exception {
    System.out.println("<b>caf\\u00e9</b> " + (Runtime.getRuntime().maxMemory() >> 20));
    if (args.length > 0 && args[0].equals("spin")) for (;;) System.out.print('.');
    if (args.length > 0) System.out.println(new String(new java.io.FileInputStream(args[0]).readAllBytes()));
    try { depth(0); } catch (StackOverflowError expected) { System.out.println("overflow"); }
    byte[][] held = new byte[40][];
    for (int i = 0; i < held.length; i++) held[i] = new byte[1 << 20];
    System.out.println(java.time.LocalDate.of(2020, 2, 28).plusDays(held.length));
  }
}`;

describe("the playground", NEEDS_BROWSER, () => {
  let server: Awaited<ReturnType<typeof servePlayground>>;
  let browser: Browser;
  let page: Page;
  let apk: Uint8Array;
  const requests: string[] = [];
  const errors: string[] = [];
  const press = (name: string): Promise<void> => page.getByRole("button", { name, exact: true }).press("Enter");
  const report = () => page.frameLocator("#report-page");

  before(async () => {
    const { dexFiles } = convertToDex([readInput(await jarOfSources({ App: APP }))]);
    apk = packApk("app", Object.fromEntries(dexFiles), { kind: "boolean", value: true });
    server = await servePlayground();
    browser = await launchBrowser();
    page = await newPage(browser);
    page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(server.url);
  });

  after(async () => {
    await browser?.close();
    server?.close();
  });

  const feedInCli = (): string => dexheapIn(DIST)("run", "playground/Feed.apk", "--device", "phone-hdpi").stdout;

  test("opens on an example, which prints what the CLI prints and needs only the start of the library", async () => {
    const { status, stdout } = await resultOf(page);
    assert.match(status, /^Finished/);
    assert.match(stdout, /bookmarks/);
    assert.equal(stdout, feedInCli());
    const dexFiles = new Set(requests.flatMap((request) => request.match(/classes\d*\.dex$/) ?? []));
    assert.ok(dexFiles.has("classes.dex") && dexFiles.size <= 2, [...dexFiles].join());
  });

  test("the keyboard steps through the heap map, to a scavenge and its survivors", async () => {
    const pixels = (): Promise<string> => page.locator("#map").evaluate((map: HTMLCanvasElement) => map.toDataURL());
    await page.press("#moment", "Home");
    assert.match(await page.innerText("#caption"), /before the program starts/);
    const atStart = await pixels();
    for (let left = Number(await page.getAttribute("#moment", "max")); left > 0; left--) {
      if (!/scavenge/.test(await page.innerText("#caption"))) await page.press("#moment", "ArrowRight");
    }
    assert.match(await page.innerText("#caption"), /a scavenge freed .* and moved/);
    assert.match(await page.innerText("#spaces"), /(Survivors|Old objects) [\d.]+ [KM]B in \d+ pages/);
    assert.notEqual(await pixels(), atStart);
  });

  test("a dropped APK runs, fails, fits and is called as in the CLI", async (context) => {
    const files = { "app.apk": apk, "my note.txt": "a note" };
    const dexheap = dexheapIn(scratchDirectory(context, files));
    await page.selectOption("#device", "phone-hdpi-512");
    await drop(page, files);
    await resultOf(page);
    const kept = await Promise.all(["#device", "#collector"].map((control) => page.inputValue(control)));
    assert.deepEqual(kept, ["phone-hdpi-512", ""], "the user's choice stays, and the example's goes");
    await page.fill("#args", '"my note.txt"');
    await page.press("#args", "Enter");
    const { stdout } = await resultOf(page);
    assert.equal(stdout, "<b>café</b> 128\na note\noverflow\n2020-04-08\n");
    const flags = ["--device", "phone-hdpi-512", "--input", "my note.txt", "--", "my note.txt"];
    assert.equal(stdout, dexheap("run", "app.apk", ...flags).stdout);

    await page.fill("#args", "");
    await page.selectOption("#device", "dalvik-classic");
    await page.keyboard.press("Control+Enter");
    const failed = await resultOf(page);
    const failedInCli = dexheap("run", "app.apk", "--device", "dalvik-classic");
    assert.match(failed.status, new RegExp(`^Ran out of memory .* exit code ${failedInCli.status}`));
    assert.deepEqual([failed.stdout, failed.stderr], [failedInCli.stdout, failedInCli.stderr]);

    await page.selectOption("#device", "phone-hdpi");
    await press("Fit");
    const fit = JSON.parse(dexheap("fit", "app.apk", "--device", "phone-hdpi", "--json").stdout);
    assert.equal((await resultOf(page)).status, fit.verdict);
    await report()
      .getByText(`-Xmx${formatSize(fit.minHeapBytes)}`)
      .waitFor();

    await page.fill("#method", "App.twice");
    await page.fill("#args", "ab 7");
    await press("Call");
    assert.equal((await resultOf(page)).stdout, "abab7\n");
  });

  test("Escape stops a program that floods its output", async () => {
    await page.fill("#method", "");
    await page.fill("#args", "spin");
    await press("Run");
    await page.locator("#output", { hasText: "....." }).waitFor();
    await page.keyboard.press("Escape");
    assert.equal((await resultOf(page)).status, "Stopped.");
  });

  test("a program that draws frames gets a timeline, in which idle collection can be turned off", async () => {
    await page.click("#example-Scroll");
    await page
      .locator("#frames", { hasText: /frames, \d+ late\. The collector took .*, 0% of it in idle time/ })
      .waitFor();
  });

  test("a gzipped dump and a zipped log get their reports", async () => {
    const dump = new DumpBuilder();
    dump.defineClass("app.Cache", { statics: { photo: dump.bytes(100_000) } });
    await drop(page, { "app.hprof.gz": gzipSync(dump.build()) });
    assert.equal((await resultOf(page)).status, "Inspected app.hprof.gz.");
    await report().locator("#treemap button", { hasText: "Cache" }).waitFor();
    const error = "java.lang.OutOfMemoryError: Failed to allocate a 48771084 byte allocation with 16777216 free bytes";
    await drop(page, { "crash.zip": zipSync({ "crash.txt": Buffer.from(`\ufeff${error} and 30MB until OOM\r\n`) }) });
    await report().getByText("46.5 MB").first().waitFor();
  });

  test("a bad file gets a message that names it and its fault", async () => {
    const cases: [string, Uint8Array | string, RegExp][] = [
      ["cut.apk", apk.subarray(0, 300), /^cut\.apk .*(cut short|truncated)/],
      ["ui.apk", packApk("ui", {}), /^ui\.apk holds no classes/],
      ["empty.dex", "", /^empty\.dex is empty/],
      ["App.java", APP, /^App\.java is source code/],
      ["photo.png", Uint8Array.of(0x89, 0x50, 0, 0, 0, 1, 2), /^photo\.png is not a program, a heap dump or a log/],
      ["bad.gz", Uint8Array.of(0x1f, 0x8b, 1, 2), /^bad\.gz cannot be unpacked/],
    ];
    for (const [name, content, message] of cases) {
      await drop(page, { [name]: content });
      assert.match((await resultOf(page)).status, message);
    }
  });

  test("it has only read from its own server, and has thrown nothing", () => {
    assert.deepEqual(
      requests.filter((request) => !request.replace("blob:", "").startsWith(`GET ${server.url}`)),
      [],
    );
    assert.deepEqual(errors, []);
  });

  test("it works below any path of a static host without cross-origin isolation", async () => {
    const hosted = await newPage(browser);
    // Every request is answered here, so none reaches a network.
    await hosted.context().route("**/*", (route) => {
      const path = new URL(route.request().url()).pathname.replace("/tools/dexheap/", "") || "index.html";
      return route.fulfill({ path: join(DIST, path) });
    });
    await hosted.goto("https://app.test/tools/dexheap/");
    assert.equal((await resultOf(hosted)).stdout, feedInCli());
    assert.deepEqual(await Promise.all([page, hosted].map((each) => each.evaluate("crossOriginIsolated"))), [
      true,
      false,
    ]);
  });
});
