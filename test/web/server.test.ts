import assert from "node:assert/strict";
import { once } from "node:events";
import { type IncomingMessage, type RequestOptions, request } from "node:http";
import { test } from "node:test";
import { dexheapIn } from "../embed/guest.ts";
import { servePlayground } from "./playground.ts";

test("dexheap playground serves the site on loopback, and nothing else", async (context) => {
  const server = await servePlayground();
  context.after(server.close);
  const { hostname, port } = new URL(server.url);
  assert.equal(hostname, "127.0.0.1");
  // Unlike fetch, this sends a path as it is written.
  const ask = async (path: string, options: RequestOptions = {}): Promise<IncomingMessage> => {
    const [response] = await once(request({ hostname, port, path, agent: false, ...options }).end(), "response");
    return response.resume();
  };

  const page = await ask("/?from=readme");
  assert.deepEqual([page.statusCode, page.headers["content-type"]], [200, "text/html; charset=utf-8"]);
  assert.equal((await ask("/", { headers: { "If-None-Match": page.headers.etag } })).statusCode, 304);
  assert.equal((await ask("/library/boot.image")).statusCode, 200);
  assert.equal((await ask("/", { method: "POST" })).statusCode, 405);
  const outside = ["/../package.json", "/library/../../package.json", "/library/%2e%2e/cli.cjs", "/cli.cjs"];
  for (const path of [...outside, "/library/", "/library/%00", "/playground/none.js"])
    assert.equal((await ask(path)).statusCode, 404, path);

  const second = dexheapIn(".")("playground", "--port", port);
  assert.equal(second.status, 2);
  assert.match(second.stderr, new RegExp(`port ${port} .* in use`));
});
