import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A directory with these files, removed when the test ends. */
export function scratchDirectory(
  context: { after(cleanUp: () => void): void },
  files: Record<string, string | Uint8Array>,
): string {
  const directory = mkdtempSync(join(tmpdir(), "dexheap-test-"));
  context.after(() => rmSync(directory, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}
