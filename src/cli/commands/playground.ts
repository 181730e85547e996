import type { IncomingMessage, ServerResponse } from "node:http";
import { dirname, extname, join } from "node:path";
import type { Command } from "commander";
import { LOOPBACK, listenOnLoopback } from "../../host/loopback.ts";
import { fs, loadHttp, loadStream } from "../builtins.ts";
import { Directory } from "../files.ts";
import { readLibrary } from "../library.ts";
import { print } from "../terminal.ts";
import { parsePort } from "../tools/flags.ts";

const DEFAULT_PORT = 8470;

/** The part of dist that is the site. */
const SITE_PATH = /^(index\.html$|(playground|library)\/)/;

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
};

const HEADERS = {
  // Together they allow shared memory, which the collector's helper threads need.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
};

const HELP = `
It listens on ${LOOPBACK} only, until Ctrl-C. Programs run in the browser, and nothing is uploaded.

Examples:
  dexheap playground
  dexheap playground --port 0`;

export function addPlaygroundCommand(program: Command): void {
  program
    .command("playground")
    .description("serve the browser playground on this machine")
    .option("--port <PORT>", "where to listen; 0 takes any free port", parsePort, DEFAULT_PORT)
    .addHelpText("after", HELP)
    .action(async ({ port }: { port: number }) => {
      const site = new Directory(dirname(readLibrary().name));
      const server = loadHttp().createServer((request, response) => respond(site, request, response));
      print(`The playground is at http://${LOOPBACK}:${await listenOnLoopback(server, port, "the playground")}/\n`);
      await new Promise((resolve) => server.on("close", resolve));
    });
}

/** No name in the site needs escaping, so a request's path is never decoded. */
function respond(site: Directory, { method, url = "", headers }: IncomingMessage, response: ServerResponse): void {
  const path = url.replace(/^\/|\?.*/g, "") || "index.html";
  if (method !== "GET" && method !== "HEAD") return void response.writeHead(405, { Allow: "GET, HEAD" }).end();
  if (!SITE_PATH.test(path) || !site.has(path)) return void response.writeHead(404).end("Not found\n");
  const location = join(site.name, path);
  const { size, mtimeMs } = fs.statSync(location);
  // Each run has a new worker, which asks for the class library again.
  const cached = { ...HEADERS, ETag: `"${size}-${mtimeMs}"` };
  if (headers["if-none-match"] === cached.ETag) return void response.writeHead(304, cached).end();
  const type = CONTENT_TYPES[extname(path)] ?? "application/octet-stream";
  response.writeHead(200, { ...cached, "Content-Type": type, "Content-Length": size });
  loadStream().pipeline(fs.createReadStream(location), response, () => {});
}
