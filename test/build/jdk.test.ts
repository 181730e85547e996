import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { findJdk, inspectJdk } from "../../scripts/build/jdk/find.ts";
import { readJimage } from "../../scripts/build/jdk/jimage.ts";
import { withScratchDirectory, writeAtomically } from "../../scripts/support/files.ts";
import { readClassFile } from "../../src/formats/classfile/reader.ts";

function verdictOn(release: string): Promise<ReturnType<typeof inspectJdk>> {
  return withScratchDirectory((home) => {
    for (const path of ["bin/java", "bin/java.exe", "lib/modules"]) writeAtomically(join(home, path), "");
    writeAtomically(join(home, "release"), release);
    return inspectJdk(home);
  });
}

test("only a free JDK 17 with a compiler is accepted", async () => {
  const modules = 'MODULES="java.base jdk.compiler"\r\n';
  assert.equal(typeof (await verdictOn(`JAVA_VERSION="17.0.2"\r\n${modules}`)), "object");
  assert.equal(await verdictOn(`JAVA_VERSION="21.0.1"\n${modules}`), "it is version 21.0.1");
  assert.equal(await verdictOn('JAVA_VERSION="17"\nMODULES="java.base"'), "it has no compiler");
  assert.match(String(await verdictOn(`JAVA_VERSION="17"\nBUILD_TYPE="commercial"\n${modules}`)), /licence/);
  assert.equal(inspectJdk("test"), "it is not a JDK");
});

test("the module image gives each class of a module under its own name, and no other module's", () => {
  const files = readJimage(join(findJdk().home, "lib", "modules"), ["java.logging"]);
  assert.ok(files.has("java/util/logging/Logger.class"));
  assert.ok(!files.has("java/lang/Object.class"));
  for (const [path, bytes] of files) {
    if (path.endsWith(".class")) assert.equal(`${readClassFile(path, bytes).name}.class`, path);
  }
});

test("a file that is no module image is refused by name", () => {
  assert.throws(() => readJimage("package.json", ["java.base"]), /package\.json is not a JDK module image/);
});
