import assert from "node:assert/strict";
import { test } from "node:test";
import type { FileTree } from "../../src/formats/apk/file-tree.ts";
import { jarOfSources, library, vmOf } from "./guest.ts";

test("a small program that prints and boxes numbers reads only the library's first dex file", async () => {
  const jar = await jarOfSources({
    Small: `public class Small {
      static Object twice(String text) { System.out.print(""); return Integer.parseInt(text) * 2; }
      static int count() { return new java.util.TreeSet<String>().size(); }
    }`,
  });
  const dexFiles: string[] = [];
  const watched: FileTree = {
    name: library.name,
    names: () => library.names(),
    has: (path) => library.has(path),
    read(path) {
      if (path.endsWith(".dex")) dexFiles.push(path);
      return library.read(path);
    },
  };
  const vm = await vmOf([jar], { library: watched });
  assert.equal(vm.call("Small.twice", "21"), 42);
  assert.deepEqual(dexFiles, ["classes.dex"]);
  vm.call("Small.count");
  assert.deepEqual(dexFiles, ["classes.dex", "classes2.dex"]);
});
