// The overlay rules, on small classes that javac compiles for the purpose.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { assemble } from "../../scripts/build/library/assemble.ts";
import { classMatcher } from "../../scripts/build/library/config.ts";
import { checkLinks, usesOf } from "../../scripts/build/library/link-check.ts";
import type { ClassFile } from "../../src/formats/classfile/model.ts";
import { compileJava } from "../support/vms.ts";

const SOURCE = `
package lib;
import dexheap.build.*;

class Base { int inherited; Base(int x) {} Base() {} }
class Gone { static void run() {} }
class Target extends Base {
    static int counter = Helper.first();
    private int obsolete;
    Runnable kept() { return () -> Helper.first(); }
    Runnable replaced() { return () -> Gone.run(); }
}
class Helper { static int first() { return 1; } static int second() { return 2; } }
class UsesGone { int run(Target target) { Gone.run(); return target.counter; } }
class ExtendsGone extends Gone {}

@Patch(value = Target.class, clinit = Patch.Clinit.APPEND)
class OverlayGood implements Cloneable {
    static int added = Helper.second();
    @Alias int inherited;
    @Delete private int obsolete;
    @Replace OverlayGood() {}
    @Replace Runnable replaced() { return () -> inherited++; }
    OverlayGood self(OverlayGood[] others) { return others[0]; }
}

@Patch(name = "lib.Target")
class OverlayBad {
    static int lost = Helper.second();
    int alsoLost = 1;
    @Alias long inherited;
    @Delete static int counter;
    @Replace void absent() {}
    Runnable kept() { return null; }
}

@Patch(Gone.class)
class OverlayOrphan {}
`;

const annotations = ["Alias", "Delete", "Patch", "Replace"].map((name): [string, string] => [
  `${name}.java`,
  readFileSync(`guest/dexheap/build/${name}.java`, "utf8"),
]);
const compiled = Object.entries(
  unzipSync(readFileSync(await compileJava(new Map([["Source.java", SOURCE], ...annotations])))),
)
  .map(([path, bytes]) => [path.replace(/\.class$/, ""), bytes] as const)
  .filter(([name]) => name.startsWith("lib/"));
const isDropped = classMatcher(["lib.Gone"]);

function assembleWith(patch: string): ReturnType<typeof assemble> {
  const jdk = new Map(compiled.filter(([name]) => !name.startsWith("lib/Overlay")));
  return assemble(jdk, new Map(compiled.filter(([name]) => name === `lib/${patch}`)), isDropped);
}

function callsIn(cls: ClassFile, methodName: string): string[] {
  const { instructions } = cls.methods.find(({ name }) => name === methodName)!.code!;
  return instructions.flatMap(({ member }) =>
    member?.descriptor.startsWith("(") ? [`${member.owner}.${member.name}`] : [],
  );
}

test("a patch adds, replaces and deletes members, and leaves no mention of itself", () => {
  const { classes, changed, problems } = assembleWith("OverlayGood");
  const target = classes.get("lib/Target")!;
  assert.deepEqual(problems, []);
  assert.deepEqual([...changed], ["lib/Target"]);
  assert.deepEqual(target.interfaces, ["java/lang/Cloneable"]);
  assert.deepEqual(
    target.fields.map(({ name }) => name),
    ["counter", "added"],
  );
  assert.equal(target.methods.find(({ name }) => name === "self")!.descriptor, "([Llib/Target;)Llib/Target;");
  assert.deepEqual(callsIn(target, "<clinit>"), ["lib/Helper.first", "lib/Helper.second"]);
  assert.deepEqual(callsIn(target, "<init>"), ["lib/Base.<init>"]);
  assert.deepEqual(
    usesOf(target).filter((use) => /^lib\/(Overlay|Gone)/.test(use)),
    [],
  );
  assert.equal(classes.has("lib/OverlayGood"), false);
});

test("a patch that would not do what it says is reported", () => {
  const expected = [
    /@Replace absent\(\)V has no target/,
    /kept\(\).* exists in lib\/Target/,
    /instance field initialisers/,
    /initialiser of lost/,
    /@Alias inherited:J has no target/,
  ];
  const { problems } = assembleWith("OverlayBad");
  for (const pattern of expected) assert.match(problems.join("\n"), pattern);
  assert.equal(problems.length, expected.length);
  assert.match(assembleWith("OverlayOrphan").problems.join(), /lib\/Gone is dropped or does not exist/);
});

test("the link check finds deleted members and dropped supertypes, unless a list excuses them", () => {
  const { classes } = assembleWith("OverlayBad");
  const uses = new Map([...classes].map(([name, cls]) => [name, usesOf(cls)]));
  const check = (missing: string[], overlay = ""): string[] =>
    checkLinks(classes, uses, {
      missing: ["java.*", ...missing],
      isDropped,
      isOverlay: (name) => name === overlay,
    }).filter((line) => !line.includes("java.lang.Object"));
  assert.deepEqual(check([]), [
    "missing lib.Gone (a supertype), named by lib.ExtendsGone",
    "missing lib.Target#counter (static I), named by lib.Target, lib.UsesGone",
  ]);
  const excuses = ["lib.Target#counter", "from lib.ExtendsGone"];
  assert.deepEqual(check(excuses), []);
  assert.deepEqual(check(excuses, "lib/UsesGone"), ["missing lib.Gone, named by lib.UsesGone"]);
});

test("in a class list, a name covers its nested classes and the longest entry decides", () => {
  const matches = classMatcher(["a.b.*", "!a.b.Keep", "a.b.Keep$Not", "x.One"]);
  const names = [
    "a/b/C",
    "a/b/c/D",
    "a/b/Keep",
    "a/b/Keep$1",
    "a/b/Keep$Not",
    "a/b/Keeper",
    "x/One$Inner",
    "x/OneMore",
  ];
  assert.deepEqual(names.filter(matches), ["a/b/C", "a/b/c/D", "a/b/Keep$Not", "a/b/Keeper", "x/One$Inner"]);
});
