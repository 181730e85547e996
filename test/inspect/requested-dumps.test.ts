import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type DumpInspection, inspect } from "../../src/api/memory/inspect.ts";
import { collectBytes } from "../../src/formats/byte-source.ts";
import { totalsOfClass } from "../analysis/dump-builder.ts";
import { scratchDirectory } from "../cli/scratch.ts";
import { dexheapIn, jarOfSources, vmOf } from "../embed/guest.ts";
import { compileAlbum, inspectFile } from "./programs.ts";

const DUMPER = `
import android.os.Debug;
import java.io.*;

public class Dumper {
    public static void main(String[] args) throws Exception {
        Debug.dumpHprofData("before.hprof");
        Dumper[] held = {new Dumper(), new Dumper()};
        Debug.dumpHprofData("../tmp/after");
        System.out.println(held.length + " " + new String(new FileInputStream("after").readNBytes(12)));
        try {
            Debug.dumpHprofData("/nowhere/lost.hprof");
        } catch (IOException refused) {
            System.out.println("refused");
        }
    }
}`;

test("Debug.dumpHprofData writes the guest's own file, and the host's only in a directory that was granted", async (context) => {
  const directory = scratchDirectory(context, {});
  const [dexheap, jar] = [dexheapIn(directory), await jarOfSources({ Dumper: DUMPER })];
  const sandboxed = dexheap("run", jar);
  assert.equal(sandboxed.stdout, "2 JAVA PROFILE\nrefused\n");
  assert.match(sandboxed.stderr, /--heap-dump-dir/);
  assert.deepEqual(readdirSync(directory), []);

  assert.equal(dexheap("run", jar, "--heap-dump-dir", "dumps").stdout, sandboxed.stdout);
  assert.deepEqual(readdirSync(directory, { recursive: true }).sort(), [
    "dumps",
    "dumps/after.hprof",
    "dumps/before.hprof",
  ]);
  const { difference } = await inspectFile(join(directory, "dumps/before.hprof"), join(directory, "dumps/after.hprof"));
  assert.equal(totalsOfClass(difference!, "Dumper").instances, 2);
});

test("an embedded VM's dump has the objects that its host holds", async () => {
  const vm = await vmOf([await compileAlbum()]);
  const countPhotos = (): number => {
    const bytes = collectBytes((sink) => vm.dumpHeap(sink));
    return totalsOfClass(inspect({ name: "vm", bytes }) as DumpInspection, "Album$Photo").instances;
  };
  vm.scope(() => {
    vm.construct("Album$Photo", "held");
    assert.equal(countPhotos(), 1);
  });
  assert.equal(countPhotos(), 0);
  vm.dispose();
});
