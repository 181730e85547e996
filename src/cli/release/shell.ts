// What a release build does where it runs: in Node as a command or an import, and in a browser as an import.
import { inflateSync } from "fflate/browser";
import type { Platform, Release } from "../../api/release/start.ts";
import { nodeHost } from "../../host/node.ts";
import { webHost } from "../../host/web.ts";
import { fs, loadZlib } from "../builtins.ts";
import { failureOf } from "../failure.ts";
import { guardTerminal, printError } from "../terminal.ts";
import { IS_NODE } from "./node-module.ts";

/** Bytes for each character of a part. Output that fits in one chunk is not copied, and spare room is never touched. */
const OUTPUT_ROOM = 16;
const MIN_CHUNK_BYTES = 64;

const NODE: Platform = {
  host: () => guardTerminal(nodeHost()),
  decode: (text) =>
    loadZlib().inflateRawSync(Buffer.from(text, "base64"), { chunkSize: OUTPUT_ROOM * text.length + MIN_CHUNK_BYTES }),
};

const BROWSER: Platform = {
  host: webHost,
  decode(text) {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return inflateSync(bytes);
  },
};

export const PLATFORM = IS_NODE ? NODE : BROWSER;

/** Whether Node was started on this module, perhaps through a link. */
function isStarted(): boolean {
  const [, script] = process.argv;
  if (script === undefined) return false;
  const { filename } = import.meta;
  return (
    script === filename ||
    (fs.existsSync(script) && fs.realpathSync(script) === fs.realpathSync(new URL(import.meta.url)))
  );
}

function report(error: unknown): number {
  const { exitCode, message } = failureOf(error, process.env.DEXHEAP_DEBUG === "1");
  printError(message);
  return exitCode;
}

export function runIfStarted(release: Release): void {
  if (IS_NODE && isStarted()) release.run(process.argv.slice(2)).catch(report).then(process.exit);
}
