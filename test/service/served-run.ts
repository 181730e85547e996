// A busy program under `--service`, and a client for it.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { JSONRPCClient } from "json-rpc-2.0";
import { type ClientOptions, WebSocket } from "ws";
import { PATIENCE_MS } from "../../scripts/support/process.ts";
import { CLI, DIST, ISOLATE_JAR } from "../../scripts/support/product.ts";
import type { Results } from "../../src/service/rpc/protocol.ts";
import { jarOfSources } from "../embed/guest.ts";

export const HOSTILE = "<img src=x>\u001b";

/** It allocates without rest. Given an argument, it ends with 7 at the first full collection. */
export const GALLERY = `
  import java.lang.ref.WeakReference;
  import java.util.*;
  public class Gallery {
    static class Photo { long id = Long.MAX_VALUE; boolean isShown = true; String title = "<img src=x>"; byte[] pixels = new byte[10000]; }
    static class Loose {}
    static final List<Photo> photos = new ArrayList<>();
    static Object last;
    static void descend(int depth) throws Exception { if (depth > 0) descend(depth - 1); else Thread.sleep(1_000_000); }
    static int churn(int i) { last = new int[16]; return i * 31; }
    public static void main(String[] args) throws Exception {
      for (int i = 0; i < 300; i++) photos.add(new Photo());
      Thread deep = new Thread(() -> { try { descend(200); } catch (Exception e) {} }, "<img src=x>\\u001b");
      deep.setDaemon(true);
      deep.start();
      Thread.sleep(1);
      Loose loose = new Loose();
      for (int i = 0; i < 3; i++) Runtime.getRuntime().gc(); // Now it is old.
      WeakReference<Loose> canary = new WeakReference<>(loose);
      loose = null;
      System.out.println("ready");
      for (int i = 0; args.length == 0 || canary.get() != null; ) i = churn(i);
      System.exit(7);
    }
  }`;

export interface ServedRun {
  readonly url: string;
  readonly child: ChildProcess;
  readonly exit: Promise<unknown[]>;
}

/** Resolves once the program has printed something. */
export async function serve(
  flags: readonly string[],
  sources: Record<string, string> = { Gallery: GALLERY },
): Promise<ServedRun> {
  const child = spawn(
    process.execPath,
    [CLI, "run", await jarOfSources(sources, [join(DIST, ISOLATE_JAR)]), "--service", "0", ...flags],
    {
      timeout: PATIENCE_MS,
    },
  );
  const exit = once(child, "exit");
  const [[notice]] = await Promise.all([once(child.stderr, "data"), Promise.race([once(child.stdout, "data"), exit])]);
  return { url: /http:\S+/.exec(String(notice))![0], child, exit };
}

export async function connect(url: string, options: ClientOptions = {}) {
  const socket = new WebSocket(`${url.replace("http", "ws")}ws`, options);
  const client = new JSONRPCClient((request) => socket.send(JSON.stringify(request)));
  socket.on("message", (data, isBinary) => isBinary || client.receive(JSON.parse(String(data))));
  socket.on("close", () => client.rejectAllPendingRequests("closed"));
  await once(socket, "open");
  const ask = async <Name extends keyof Results>(name: Name, parameters?: object): Promise<Results[Name]> =>
    client.request(name, parameters);
  return { socket, ask };
}
