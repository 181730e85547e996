import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import { type Browser, chromium, type Page } from "playwright-core";
import { PATIENCE_MS } from "../../scripts/support/process.ts";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((directory) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(directory, name)))
  .find(existsSync);

export const NEEDS_BROWSER = { skip: executablePath === undefined && "Chromium is missing" };

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: PATIENCE_MS });
}

export async function newPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

/** In a browser that is closed when the test ends. */
export async function openPage(context: TestContext): Promise<Page> {
  const browser = await launchBrowser();
  context.after(() => browser.close());
  return newPage(browser);
}
