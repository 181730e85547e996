import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { DIST } from "../../scripts/support/product.ts";
import { NEEDS_BROWSER, openPage } from "../support/browser.ts";
import { jarOfSources } from "./guest.ts";

const PAGE_SCRIPT = `(async () => {
  const { createVm, openFile } = await import("/index.js");
  const vm = await createVm({ inputs: [await openFile("/app.jar")] });
  vm.replace("App.key", () => 3);
  return [vm.call("App.sum", 1_000_000), await vm.callAsync("App.digest", ["abc"])].join(" ");
})()`;

/** Marks on a second thread, and passes guest memory to web APIs that refuse a shared view of it. */
const ISOLATED_SCRIPT = `(async () => {
  const { createVm, openFile } = await import("/index.js");
  const vm = await createVm({ inputs: [await openFile("/app.jar")], markThreads: 2 });
  const sums = [];
  for (let round = 0; round < 3; round++) {
    sums.push(vm.call("App.keep", 50_000));
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return [crossOriginIsolated, ...sums].join(" ");
})()`;

const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

test("a page runs the same API, with shared memory or without", NEEDS_BROWSER, async (context) => {
  const jar = await jarOfSources({
    App: `public class App {
      static native int key();
      static long sum(int n) { long total = 0; for (int i = 0; i < n; i++) total += i; return total * key(); }
      static final java.util.Map<Integer, String> kept = new java.util.HashMap<>();
      static int keep(int n) {
        for (int i = 0; i < n; i++) kept.put(kept.size(), "x");
        Runtime.getRuntime().gc();
        System.out.println(new java.security.SecureRandom().nextInt());
        return kept.values().stream().mapToInt(String::length).sum();
      }
      static String digest(String text) throws Exception {
        Thread.sleep(1);
        return java.util.HexFormat.of().formatHex(java.security.MessageDigest.getInstance("MD5").digest(text.getBytes()));
      }
    }`,
  });
  const page = await openPage(context);
  // Every request is answered here, so none reaches a network.
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/isolated") return route.fulfill({ contentType: "text/html", body: "", headers: ISOLATION });
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body: "" });
    return route.fulfill({ path: pathname === "/app.jar" ? jar : join(DIST, pathname) });
  });
  await page.goto("https://app.test/");
  assert.equal(await page.evaluate(PAGE_SCRIPT), "1499998500000 900150983cd24fb0d6963f7d28e17f72");
  await page.goto("https://app.test/isolated");
  const helper = page.waitForEvent("worker");
  assert.equal(await page.evaluate(ISOLATED_SCRIPT), "true 50000 100000 150000");
  await helper;
});
