import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DumpBuilder } from "../analysis/dump-builder.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { NEEDS_BROWSER, openPage } from "../support/browser.ts";
import { dexheap, succeeded } from "./programs.ts";

const HOSTILE = "</script><img src=x>";

function hostileDump(): Uint8Array {
  const dump = new DumpBuilder();
  dump.defineClass(HOSTILE, { fields: { "<!--<script>": "L", password: "L" } });
  dump.defineClass("app.Photo", { fields: { pixels: "L" } });
  const photos = Array.from({ length: 40 }, (_, index) =>
    dump.instance("app.Photo", { pixels: dump.bytes(10_000 + 8 * index) }),
  );
  const holder = dump.instance(HOSTILE, {
    "<!--<script>": dump.array(photos),
    password: dump.string("hunter2<img src=y>"),
  });
  dump.defineClass("app.Cache", { statics: { holder } });
  return dump.build();
}

test("in a browser, reports work offline and keep names as text", NEEDS_BROWSER, async (context) => {
  const gcLine = (used: number): string =>
    `05-06 07:08:${used}.000 1-2/${HOSTILE.replace(" ", "/")} D/dalvikvm: GC_CONCURRENT freed 3K, 9% free ${used}000K/64000K, paused 1ms+2ms, total 9ms`;
  const log = [10, 20, 30].map(gcLine).join("\n");
  const directory = scratchDirectory(context, {
    "a.hprof": hostileDump(),
    "a.log": `${log}\njava.lang.OutOfMemoryError: ${HOSTILE}`,
  });
  const page = await openPage(context);
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => void (request.isNavigationRequest() || problems.push(request.url())));
  const open = async (input: string, ...flags: string[]): Promise<string> => {
    const report = join(directory, `${input}${flags.length}.html`);
    await succeeded(dexheap("inspect", join(directory, input), "--report", report, ...flags));
    await page.goto(pathToFileURL(report).href);
    return readFileSync(report, "utf8");
  };

  assert.doesNotMatch(await open("a.hprof"), /hunter2/);
  assert.equal(await page.getByRole("cell", { name: HOSTILE, exact: true }).count(), 1);
  const tile = page.locator("#treemap button", { hasText: HOSTILE });
  await tile.click({ position: { x: 8, y: 8 } });
  assert.equal(await page.textContent("#crumbs"), `Whole heap › class app.Cache › ${HOSTILE}`);

  await page.locator("#tree .toggle").first().click();
  assert.match(
    await page.locator("#tree ul li").first().innerText(),
    /<\/script><img src=x> static app\.Cache\.holder/,
  );
  await page.fill("#search", "PHOTO.pixels");
  await page.locator("#tree button:not(.toggle)").first().click();
  const path = [
    "static app.Cache.holder",
    `${HOSTILE}.<!--<script>`,
    "java.lang.Object[39]",
    "app.Photo.pixels",
    "byte[]",
  ];
  assert.equal(await page.textContent("#selection pre"), path.join("\n"));
  assert.equal(await page.locator("img").count(), 0);

  await open("a.hprof", "--values");
  await page.fill("#search", "hunter2");
  await page.locator("#tree button:not(.toggle)").first().click();
  assert.match((await page.textContent("#selection"))!, /password = "hunter2<img src=y>"/);
  assert.equal(await page.locator("img").count(), 0);

  await open("a.log");
  assert.equal(await page.getByRole("img", { name: "Heap" }).count(), 1);
  assert.equal(await page.textContent("pre"), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(problems, []);
});
