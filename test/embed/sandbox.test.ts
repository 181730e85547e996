import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { type TestContext, test } from "node:test";
import { pathToFileURL } from "node:url";
import { DIST } from "../../scripts/support/product.ts";
import { JavaException } from "../../src/api/index.ts";
import { mountDirectory } from "../../src/cli/mount.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { dexheapIn, jarOfSources, vmOf } from "./guest.ts";

const jar = await jarOfSources({
  F: `import java.nio.file.*;
  public class F {
    static String read(String path) throws Exception { return Files.readString(Path.of(path)); }
    static void write(String path, String text) throws Exception { Files.writeString(Path.of(path), text); }
    static void link(String path, String target) throws Exception { Files.createSymbolicLink(Path.of(path), Path.of(target)); }
    static void move(String from, String to) throws Exception { Files.move(Path.of(from), Path.of(to)); }
    static void delete(String path) throws Exception { Files.delete(Path.of(path)); }
    static void mkdir(String path) throws Exception { Files.createDirectories(Path.of(path)); }
    public static void main(String[] args) throws Exception {
      System.out.println(System.getenv() + " " + read("granted/a.txt"));
      write("/out/made.txt", "by the guest");
      while (args.length > 0) System.out.println("more");
    }
  }`,
});

function machine(context: TestContext): string {
  const root = scratchDirectory(context, {
    "secret.txt": "secret",
    "granted-too/b.txt": "secret",
    "granted/a.txt": "a",
    "granted/sub/c.txt": "c",
  });
  symlinkSync("../secret.txt", join(root, "granted/to-file"));
  symlinkSync(root, join(root, "granted/to-parent"));
  symlinkSync("../granted-too", join(root, "granted/to-sibling"));
  symlinkSync("../new.txt", join(root, "granted/dangling"));
  symlinkSync("sub", join(root, "granted/inner"));
  return root;
}

const mounted = (root: string, isWritable: boolean) =>
  vmOf([jar], { mounts: new Map([["/m", mountDirectory(join(root, "granted"), { isWritable })]]) });

test("a mount cannot be left by .., by the host's links or by the guest's", async (context) => {
  const root = machine(context);
  const vm = await mounted(root, true);
  assert.deepEqual(
    ["/m/a.txt", "/m/inner/c.txt", "/m/sub/../a.txt"].map((path) => vm.call("F.read", path)),
    ["a", "c", "a"],
  );
  vm.call("F.link", "/m/mine", join(root, "secret.txt"));
  vm.call("F.link", "/m/up", "..");
  const ways = [
    "../secret.txt",
    "sub/../../secret.txt",
    "to-file",
    "to-parent/secret.txt",
    "to-sibling/b.txt",
    "mine",
    "up/secret.txt",
    "dangling",
  ];
  for (const path of [...ways.map((way) => `/m/${way}`), join(root, "secret.txt")]) {
    assert.throws(() => vm.call("F.read", path), JavaException, path);
    assert.throws(() => vm.call("F.write", path, "changed"), JavaException, path);
  }
  vm.call("F.delete", "/m/to-parent");
  vm.call("F.mkdir", "/m/to-parent");
  vm.call("F.write", "/m/to-parent/secret.txt", "changed");
  assert.equal(readFileSync(join(root, "secret.txt"), "utf8"), "secret");
  assert.deepEqual(readdirSync(root).sort(), ["granted", "granted-too", "secret.txt"]);
  assert.equal(readdirSync(join(root, "granted")).includes("mine"), false);
});

test("a mount is read-only unless asked", async (context) => {
  const vm = await mounted(machine(context), false);
  const changes = [
    ["write", "/m/a.txt", "x"],
    ["write", "/m/new", "x"],
    ["delete", "/m/a.txt"],
    ["move", "/m/a.txt", "b"],
    ["mkdir", "/m/d"],
  ];
  for (const [method, ...args] of changes)
    assert.throws(() => vm.call(`F.${method}`, ...args), /Read-only file system/);
});

test("a writable mount has the guest's changes when the call returns", async (context) => {
  const root = machine(context);
  const vm = await mounted(root, true);
  vm.call("F.move", "/m/sub", "/m/moved");
  vm.call("F.move", "/m/a.txt", "kept.txt");
  vm.call("F.write", "/m/moved/d.txt", "d");
  const moved = readdirSync(join(root, "granted/moved")).map((name) =>
    readFileSync(join(root, "granted/moved", name), "utf8"),
  );
  assert.deepEqual([moved, vm.call("F.read", "kept.txt")], [["c", "d"], "a"]);
  assert.deepEqual(
    readdirSync(join(root, "granted")).filter((name) => /sub|a\.txt/.test(name)),
    [],
  );
});

test("the command line grants directories and variables, and limits output", (context) => {
  const root = machine(context);
  const run = (...flags: string[]) =>
    dexheapIn(root)("run", jar, "--mount", "granted", "--mount", "granted-too:/out:rw", ...flags);
  assert.equal(run("--env", "A=b=c").stdout, "{A=b=c} a\n");
  assert.equal(readFileSync(join(root, "granted-too/made.txt"), "utf8"), "by the guest");
  const { status, stdout } = run("--max-output", "1k", "--", "flood");
  assert.deepEqual([status, stdout.length], [124, 1024]);
  assert.match(run("--mount", "secret.txt").stderr, /Cannot read secret\.txt/);
});

test("VMs that are created and disposed leave memory flat, even if their objects are kept", () => {
  const script = `
    import { createVm } from ${JSON.stringify(pathToFileURL(resolve(DIST, "node.js")).href)};
    const kept = [];
    async function round(count) {
      for (let i = 0; i < count; i++) {
        const vm = await createVm({ inputs: [] });
        kept.push(vm, vm.convert(new Uint8Array(1 << 20), "byte[]"));
        vm.dispose();
      }
      for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 20, gc()));
      return process.memoryUsage();
    }
    console.log(JSON.stringify([await round(5), await round(25)]));`;
  const { stdout, stderr } = spawnSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], {
    encoding: "utf8",
  });
  assert.equal(stderr, "");
  const [before, after] = JSON.parse(stdout);
  // A VM that stayed would keep its boot image and that array: over 4 MB.
  assert.ok(after.rss - before.rss < 25 * 2 * 2 ** 20, stdout);
  assert.ok(after.heapUsed - before.heapUsed < 25 * 100_000, stdout);
});
