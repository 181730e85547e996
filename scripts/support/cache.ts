// Results of build steps, stored under the hash of their inputs. Several builds may run at once.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";
import { CACHE, writeAtomically } from "./files.ts";

const KEPT_RESULTS = 6;
const LOCK_POLL_MS = 100;

/** The result must survive structured cloning. */
export async function cached<T>(step: string, key: string, produce: () => T | Promise<T>): Promise<T> {
  const directory = join(CACHE, "steps", step);
  const path = join(directory, key);
  if (!existsSync(path)) {
    mkdirSync(directory, { recursive: true });
    await withLock(`${directory}.lock`, async () => {
      if (existsSync(path)) return;
      writeAtomically(path, serialize(await produce()));
      removeOldest(directory);
    });
  }
  utimesSync(path, new Date(), new Date());
  return deserialize(readFileSync(path));
}

function removeOldest(directory: string): void {
  const paths = readdirSync(directory).map((name) => join(directory, name));
  paths.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const path of paths.slice(KEPT_RESULTS)) rmSync(path);
}

/** Only saves doing the same work twice. A lock whose holder has died is taken over at once. */
async function withLock(path: string, work: () => Promise<void>): Promise<void> {
  while (!tryLock(path)) await setTimeout(LOCK_POLL_MS);
  try {
    await work();
  } finally {
    rmSync(path, { force: true });
  }
}

function tryLock(path: string): boolean {
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  try {
    process.kill(Number.parseInt(readFileSync(path, "utf8"), 10), 0);
  } catch {
    rmSync(path, { force: true });
  }
  return false;
}
