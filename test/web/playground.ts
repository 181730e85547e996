// Drives the playground as a user would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Page } from "playwright-core";
import { CLI } from "../../scripts/support/product.ts";

export interface Result {
  readonly status: string;
  readonly stdout: string;
  readonly stderr: string;
}

export async function servePlayground(): Promise<{ url: string; close(): void }> {
  const server = spawn(process.execPath, [CLI, "playground", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await once(server.stdout, "data");
  return { url: /http\S+/.exec(String(line))![0], close: () => void server.kill() };
}

/** Waits for the job in hand to end. */
export async function resultOf(page: Page): Promise<Result> {
  await page.waitForSelector('#results[aria-busy="false"]', { state: "attached" });
  const textOf = async (selector: string): Promise<string> => (await page.locator(selector).allTextContents()).join("");
  return {
    status: await textOf("#status"),
    stdout: await textOf("#output :is(.stdout, .result)"),
    stderr: await textOf("#output .stderr"),
  };
}

export async function drop(page: Page, files: Readonly<Record<string, Uint8Array | string>>): Promise<void> {
  const encoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, base64] of entries) {
      transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    }
    return transfer;
  }, encoded);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}
