import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { PATIENCE_MS } from "../../../scripts/support/process.ts";
import { CLI } from "../../../scripts/support/product.ts";
import { compileJava } from "../../support/vms.ts";

const SOURCE = `public class Ask {
  public static void main(String[] args) throws Exception {
    Thread main = Thread.currentThread();
    new Thread(() -> {
      while (!main.getStackTrace()[0].isNativeMethod()) Thread.yield();
      System.out.println("waiting");
    }).start();
    System.out.println("got " + new String(System.in.readAllBytes()));
  }
}`;

const jar = await compileJava(new Map([["Ask.java", SOURCE]]));
const start = (...args: string[]) => spawn(process.execPath, [CLI, ...args], { timeout: PATIENCE_MS });

test("other threads run while one waits for input", async () => {
  const child = start("run", jar);
  assert.equal(String(await once(child.stdout, "data")), "waiting\n");
  child.stdin.end("this");
  assert.equal(await text(child.stdout), "got this\n");
});

for (const command of [["run"], ["run", "--seed", "1"], ["fit"]]) {
  test(`${command.join(" ")}: --timeout ends a wait for input`, async () => {
    assert.deepEqual(await once(start(...command, jar, "--timeout", "500ms"), "exit"), [124, null]);
  });
}
