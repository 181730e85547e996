// A web server for one user. Any page in that user's browser can send to loopback, and so can any other user of the
// machine. So a request must hold a secret, name a loopback host, and come from no page but the server's own.
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import type { ByteSink } from "../formats/byte-source.ts";
import { LOOPBACK, listenOnLoopback } from "./loopback.ts";
import type { Peer, PeerListener } from "./peer.ts";

const require = createRequire(import.meta.url);
const loadCrypto = (): typeof import("node:crypto") => require("node:crypto");

const TOKEN_BYTES = 16;
const MAX_MESSAGE_BYTES = 64 * 1024;
const MAX_CONNECTIONS = 64;
/** A peer that asks while this much is unread is not read from until it has caught up. */
const MAX_UNREAD_BYTES = 1 << 20;
/** For what has been sent to reach a client that is still reading. */
const FAREWELL_MS = 250;
/** Any port will do, since a tunnel may forward another. A rebound domain name will not. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

export interface Resource {
  readonly headers: Readonly<Record<string, string>>;
  write(sink: ByteSink): void;
}

export interface Site {
  /** `path` is what follows the secret and its slash. */
  find(path: string): Resource | undefined;
  /** For a WebSocket at the path "ws". */
  connect(peer: Peer): PeerListener;
}

export class PrivateServer {
  private readonly token = loadCrypto().randomBytes(TOKEN_BYTES).toString("hex");
  private readonly http: Server = (require("node:http") as typeof import("node:http")).createServer();
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  private readonly sending = new Set<ServerResponse>();

  /** Resolves to the URL, which ends with the secret and a slash. `option` is what the user asked with. */
  async listen(port: number, option: string): Promise<string> {
    this.http.maxConnections = MAX_CONNECTIONS;
    return `http://${LOOPBACK}:${await listenOnLoopback(this.http, port, option)}/${this.token}/`;
  }

  serve(site: Site): void {
    this.http.on("request", (request, response) => this.respond(site, request, response));
    this.http.on("upgrade", (request, socket, head) => {
      if (this.admit(request) !== "ws") return refuseUpgrade(socket);
      this.sockets.handleUpgrade(request, socket, head, (upgraded) => converse(site, upgraded));
    });
  }

  /** Waits for the clients to hang up, but only for as long as they keep taking what they asked for. */
  async close(reason: string): Promise<void> {
    const closed = new Promise<boolean>((resolve) => this.http.close(() => resolve(true)));
    for (const socket of this.sockets.clients) socket.close(1000, reason);
    const unsentBytes = (): number =>
      [...this.sending].reduce((total, { writableLength }) => total + writableLength, 0) +
      [...this.sockets.clients].reduce((total, { bufferedAmount }) => total + bufferedAmount, 0);
    for (let before = Number.POSITIVE_INFINITY; unsentBytes() < before; ) {
      before = unsentBytes();
      if (await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, FAREWELL_MS))])) return;
    }
    for (const socket of this.sockets.clients) socket.terminate();
    this.http.closeAllConnections();
  }

  /** The path after the secret, or undefined if the request may not pass. */
  private admit({ headers: { host = "", origin }, url = "" }: IncomingMessage): string | undefined {
    if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) return undefined;
    const [, secret = "", path = ""] = /^\/([^/?]*)\/?([^?]*)/.exec(url) ?? [];
    const [given, wanted] = [Buffer.from(secret), Buffer.from(this.token)];
    return given.length === wanted.length && loadCrypto().timingSafeEqual(given, wanted) ? path : undefined;
  }

  private respond(site: Site, request: IncomingMessage, response: ServerResponse): void {
    const refuse = (status: number, text: string): void =>
      void response
        .writeHead(status, { ...HEADERS, "content-type": "text/plain", connection: "close" })
        .end(`${text}\n`);
    const path = this.admit(request);
    if (path === undefined) return refuse(403, "Use the whole URL that dexheap printed when the run started.");
    if (request.method !== "GET") return refuse(405, "Only GET is served.");
    const resource = site.find(path);
    if (!resource) return refuse(404, "There is no such page.");
    // What a client has yet to take is held in memory, and a heap dump is large.
    if ([...this.sending].some(({ writableLength }) => writableLength > MAX_UNREAD_BYTES) && path !== "") {
      return refuse(503, "Another download is in progress. Try again when it has ended.");
    }
    this.sending.add(response.on("close", () => this.sending.delete(response)));
    try {
      response.writeHead(200, { ...HEADERS, ...resource.headers });
      resource.write((bytes) => response.write(bytes.slice()));
      response.end();
    } catch {
      // The client sees a failed download, and the program goes on.
      response.destroy();
    }
  }
}

function refuseUpgrade(socket: Duplex): void {
  socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n", () => socket.destroy());
}

function converse(site: Site, socket: WebSocket): void {
  const { receive, closed } = site.connect({
    send(message) {
      socket.send(message, () => socket.bufferedAmount <= MAX_UNREAD_BYTES && socket.resume());
      if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.pause();
    },
    backlogBytes: () => socket.bufferedAmount,
    drop: () => socket.terminate(),
  });
  socket.on("message", (data) => socket.readyState === socket.OPEN && receive(String(data)));
  socket.on("close", closed).on("error", () => socket.terminate());
}
