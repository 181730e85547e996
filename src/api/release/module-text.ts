// The text of a release build: a notice, the prebuilt runtime, the payload, and the module's exports.
import { toBase64 } from "@exodus/bytes/base64.js";
import { deflateSync } from "fflate/browser";
import type { LibraryFiles } from "../boot.ts";
import { readLibraryFile } from "../inputs/library-source.ts";
import type { Export } from "./exports.ts";
import { type Manifest, RUNTIME_NAME, RUNTIME_PATHS } from "./payload.ts";

export interface Contents {
  readonly manifest: Manifest;
  readonly parts: readonly Uint8Array[];
  readonly exports: readonly Export[];
  /** The qualified names of the methods that can run. */
  readonly reachedNames: ReadonlySet<string>;
}

/** The natives that only the full runtime has. */
const OPTIONAL_NATIVES = /^(java\.util\.zip\.ZlibStreams|dexheap\.android\.InstalledPackage)\./;

/** ASCII, which no server's charset can spoil. */
function quoted(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `'${text.replace(/['\\]/g, "\\$&").replace(/[^ -~]|<(?=\/script|!--)/gi, escaped)}'`;
}

export function moduleText(library: LibraryFiles, { manifest, parts, exports, reachedNames }: Contents): string {
  const isFull = exports.length > 0 || [...reachedNames].some((name) => OPTIONAL_NATIVES.test(name));
  const runtime = new TextDecoder().decode(readLibraryFile(library, RUNTIME_PATHS[isFull ? "full" : "small"]));
  const encoded = [...parts, new TextEncoder().encode(JSON.stringify(manifest))].map(
    (bytes) => `"${toBase64(deflateSync(bytes))}"`,
  );
  const lines = [runtime, `const release = ${RUNTIME_NAME}.open([\n${encoded.join(",\n")}\n]);`];
  if (exports.length > 0) {
    lines.push(
      `const exported = await ${RUNTIME_NAME}.exportsOf(release);`,
      "export const { configure, JavaException, JavaObject } = exported;",
    );
    for (const [i, { name, target }] of exports.entries()) {
      lines.push(
        `const export${i} = (...args) => exported.call(${quoted(target)}, args);`,
        `export { export${i} as ${name} };`,
      );
    }
  }
  if (manifest.mainClass !== undefined) {
    lines.push(
      "export const run = (args, options) => release.run(args, options);",
      `${RUNTIME_NAME}.runIfStarted(release);`,
    );
  }
  return `${lines.join("\n")}\n`;
}
