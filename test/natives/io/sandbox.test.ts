// The guest is told exactly where a file, a server and a variable of this test are, and must reach none of them.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { writeAtomically } from "../../../scripts/support/files.ts";
import { compileJava, runDexheap, runOracle } from "../../support/vms.ts";

const PROBE = `
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.concurrent.Callable;

public class Probe {
    static void attempt(String what, Callable<?> action) {
        try {
            if (action.call() != null) System.out.println(what);
        } catch (Exception refused) {
            System.err.println(what + ": " + refused);
        }
    }

    public static void main(String[] args) {
        Path directory = Path.of(args[0]);
        attempt("read", () -> Files.readString(directory.resolve("private.txt")));
        attempt("write", () -> Files.writeString(directory.resolve("written.txt"), "x"));
        attempt("variable", () -> System.getenv("PROBE_VARIABLE"));
        attempt("socket", () -> new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[1])));
        attempt("URL", () -> {
            URLConnection connection = new URL("http://127.0.0.1:" + args[1]).openConnection(Proxy.NO_PROXY);
            connection.connect();
            return connection;
        });
        attempt("resource above the class path", () -> Probe.class.getClassLoader().getResourceAsStream("../private.txt"));
        attempt("own class", () -> Probe.class.getClassLoader().getResourceAsStream("Probe.class"));
    }
}`;

test("a guest reaches no file, variable or server that the same program reaches on HotSpot", async (context) => {
  const directory = mkdtempSync(join(tmpdir(), "dexheap-sandbox-"));
  let connections = 0;
  const server = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  context.after(() => {
    server.close();
    rmSync(directory, { recursive: true });
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  writeFileSync(join(directory, "private.txt"), "private");
  process.env.PROBE_VARIABLE = "set";
  const classes = join(directory, "classes");
  const jar = unzipSync(readFileSync(await compileJava(new Map([["Probe.java", PROBE]]))));
  for (const [name, bytes] of Object.entries(jar)) writeAtomically(join(classes, name), bytes);
  const port = String((server.address() as AddressInfo).port);
  const launch = { classPath: [classes], mainClass: "Probe", args: [directory, port] };

  const guest = await runDexheap(launch);
  assert.equal(guest.stdout, "own class\n", guest.stderr);
  assert.equal(guest.exit, 0, guest.stderr);
  assert.equal(connections, 0);
  assert.ok(!existsSync(join(directory, "written.txt")));

  assert.equal((await runOracle(launch)).stdout, "read\nwrite\nvariable\nsocket\nURL\nown class\n");
});
