// What the library needs for its own purposes comes with the calls that lead to it, and only with those.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { DIST } from "../../scripts/support/product.ts";
import { buildRelease } from "../../src/api/release/build.ts";
import { Directory, readInput } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import { runRelease } from "../support/release.ts";
import { compileJava } from "../support/vms.ts";

const FORMATS = `public class Formats {
  public static void main(String[] args) {
    java.util.Arrays.sort(new int[] {2, 1});
    System.out.printf("%,d %,.2f %08x %S%n", 1234567, 1234.5, 255, "stra\\u00dfe");
  }
}`;

const NEEDS = `import java.lang.reflect.Proxy;
import java.util.*;
public class Needs {
  static class Model { TreeSet<String> names; }

  public static void main(String[] args) throws Exception {
    java.util.logging.Logger.getLogger("app").info("logged");
    System.out.printf(Locale.GERMANY, "%,.1f %a%n", 1234.5, 0.5);
    System.out.println((int) "i".toUpperCase(Locale.forLanguageTag("tr")).charAt(0));
    System.out.println((int) "\\u0391\\u03a3".toLowerCase().charAt(1));
    int[] squares = new int[4];
    Arrays.parallelSetAll(squares, i -> i * i);
    System.out.println(Arrays.toString(squares));
    Runnable proxy = (Runnable) Proxy.newProxyInstance(
        Runnable.class.getClassLoader(), new Class<?>[] {Runnable.class}, (self, method, values) -> null);
    proxy.run();
    System.out.println(Model.class.getDeclaredFields()[0].getType().getDeclaredConstructor().newInstance());
    System.out.println(List.of(1).getClass().getDeclaredConstructors().length);
  }
}`;

const jar = await compileJava(
  new Map([
    ["Formats.java", FORMATS],
    ["Needs.java", NEEDS],
  ]),
);
const runWithoutOptimising = (mainClass: string) => runRelease({ classPath: [jar], mainClass, flags: ["-Xint"] });

test("formatting and sorting bring no locale data, no compiler of regular expressions and no pool of threads", async () => {
  const library = new Directory(join(DIST, "library"));
  const built = buildRelease({ inputs: [readInput(jar)], mainClass: "Formats", library, host: nodeHost(), jit: "off" });
  assert.notDeepEqual(built.whyKept("java.util.Formatter.format"), []);
  assert.deepEqual(
    [
      "java.text.DecimalFormatSymbols.getInstance",
      "java.util.regex.Pattern.compile",
      "java.util.concurrent.ForkJoinTask.invoke",
    ].flatMap(built.whyKept),
    [],
  );
  assert.ok(built.module.length < 1_000_000);
  const { stdout, keep } = await runWithoutOptimising("Formats");
  assert.deepEqual([stdout, keep], ["1,234,567 1,234.50 000000ff STRASSE\n", []]);
});

test("logging, other locales, parallel streams, a proxy in the boot loader and a model's collections need no --keep", async () => {
  const { stdout, stderr, keep } = await runWithoutOptimising("Needs");
  assert.deepEqual([stdout, keep], ["1.234,5 0x1.0p-1\n304\n962\n[0, 1, 4, 9]\n[]\n2\n", []]);
  assert.match(stderr, /^INFO: logged$/m);
});
