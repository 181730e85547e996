import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { NEEDS_BROWSER, openPage } from "../support/browser.ts";
import { serve } from "./served-run.ts";

test(
  "a browser shows a running program, finds what holds an object, dumps and collects",
  NEEDS_BROWSER,
  async (context) => {
    const page = await openPage(context);
    const { url, child, exit } = await serve(["-Xmx64m", "--", "until-collected"]);
    context.after(() => child.kill());
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    const sees = (section: string, text: string | RegExp) => page.locator(section).getByText(text).first().waitFor();
    await page.goto(url);

    await sees("#tiles", "of the 64 MB limit");
    await sees("#tiles", /classes, 4 of the app/);
    await sees("#heap", "limit, 64 MB");
    await sees("#collections", "young, allocation");
    await sees("#threads", "Gallery.main(Gallery.java:");
    await sees("#isolates", "main");
    const firstTiles = await page.locator("#tiles").textContent();
    await page.waitForFunction((text) => document.getElementById("tiles")!.textContent !== text, firstTiles);

    await page.locator("#threads").getByText("<img src=x>").click();
    await sees("#threads", "Gallery.descend(Gallery.java:9)");
    await page.locator("#filter").fill("photo");
    await page.getByRole("button", { name: /Gallery\$Photo\s+300/ }).click();
    await page.locator("#classes .inside button").first().click();
    await sees("#classes", 'title = "<img src=x>"');
    await sees("#classes", "static Gallery.photos");
    assert.equal(await page.locator("img").count(), 0);

    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Dump the heap").click()]);
    assert.equal(download.suggestedFilename(), "heap.hprof");
    assert.match(readFileSync(await download.path(), "latin1"), /^JAVA PROFILE 1\.0\.3/);
    assert.deepEqual(problems, []);

    await page.getByText("Collect garbage").click();
    await sees(".toolbar", "The program has ended.");
    assert.equal((await exit)[0], 7);
  },
);
