import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { DIST } from "../../scripts/support/product.ts";
import { browserPath } from "../support/browser.ts";
import { jarOfSources } from "./guest.ts";

const PAGE_SCRIPT = `(async () => {
  const { createVm, openFile } = await import("/index.js");
  const vm = await createVm({ inputs: [await openFile("/app.jar")] });
  vm.replace("App.key", () => 3);
  return [vm.call("App.sum", 1_000_000), await vm.callAsync("App.digest", ["abc"])].join(" ");
})()`;

test("a page runs the same API", { skip: browserPath === undefined }, async (context) => {
  const jar = await jarOfSources({
    App: `public class App {
      static native int key();
      static long sum(int n) { long total = 0; for (int i = 0; i < n; i++) total += i; return total * key(); }
      static String digest(String text) throws Exception {
        Thread.sleep(1);
        return java.util.HexFormat.of().formatHex(java.security.MessageDigest.getInstance("MD5").digest(text.getBytes()));
      }
    }`,
  });
  const browser = await chromium.launch({ executablePath: browserPath, args: ["--disable-gpu", "--disable-quic"] });
  context.after(() => browser.close());
  const page = await browser.newPage();
  // Every request is answered here, so none reaches a network.
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body: "" });
    return route.fulfill({ path: pathname === "/app.jar" ? jar : join(DIST, pathname) });
  });
  await page.goto("https://app.test/", { timeout: 0 });
  assert.equal(await page.evaluate(PAGE_SCRIPT), "1499998500000 900150983cd24fb0d6963f7d28e17f72");
});
