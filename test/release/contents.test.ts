// What a release build holds, and what it does not.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync, inflateRawSync } from "node:zlib";
import { compileHello } from "../../scripts/build/code-cache.ts";
import { bundleRuntime } from "../../scripts/build/release-runtimes.ts";
import { DIST } from "../../scripts/support/product.ts";
import { librarySource } from "../../src/api/inputs/library-source.ts";
import { buildRelease } from "../../src/api/release/build.ts";
import { RUNTIME_PATHS } from "../../src/api/release/payload.ts";
import { Directory, readInput } from "../../src/cli/files.ts";
import { nodeHost } from "../../src/host/node.ts";
import { CUTS } from "../../src/linker/reachability/cuts.ts";
import { THROWN_BY_NATIVES, THROWN_BY_VM } from "../../src/linker/reachability/vm-roots.ts";
import { descriptorOfBinaryName } from "../../src/runtime/classes/names.ts";

const ABSENT =
  /^src\/(interpreter|compiler|dexer|service|analysis|report|linker\/(verifier|flow|dynamic|reachability|reflection)|runtime\/emit|formats\/(dex-writer|hprof))\/|^src\/formats\/(dex\/(?!access-flags|records)|classfile\/(?!descriptors))|^src\/linker\/(linker|method-bodies|resolution)\.ts/;

const library = new Directory(join(DIST, "library"));
const hello = buildRelease({ inputs: [readInput(await compileHello())], library, host: nodeHost() });
const runtimes = { small: await bundleRuntime("small"), full: await bundleRuntime("full") };

for (const [kind, { code, sources }] of Object.entries(runtimes)) {
  test(`the ${kind} runtime has no interpreter, compiler, dex reader, dexer or service`, () => {
    assert.ok(sources.includes("src/runtime/vm.ts") && sources.includes("src/heap/heap.ts"));
    assert.deepEqual(
      sources.filter((path) => ABSENT.test(path)),
      [],
    );
    const shipped = readFileSync(join(DIST, "library", RUNTIME_PATHS[kind as keyof typeof runtimes]), "utf8");
    assert.equal(shipped.replace(/^\/\*!.*?\*\/\n/s, ""), code);
  });
}

test("a module is a notice, that runtime and data, and none of the data is dex or the interpreter", () => {
  const [notice, rest] = hello.module.split(runtimes.small.code);
  assert.match(notice, /^\/\*!.*OpenJDK.*Classpath Exception.*MIT License.*\*\/\n$/s);
  const parts = [...rest.matchAll(/^"(.*)",?$/gm)].map(([, text]) => inflateRawSync(Buffer.from(text, "base64")));
  const statements = rest.replace(/^".*",?$/gm, "");
  assert.ok(parts.length > 5 && statements.length < 250, statements);
  for (const part of parts) assert.ok(!part.includes("dex\n03"));
  const modules = parts.filter((part) => part.subarray(0, 4).toString() === "\0asm");
  const imports = modules.flatMap((wasm) =>
    WebAssembly.Module.imports(new WebAssembly.Module(wasm)).map(({ name }) => name),
  );
  assert.ok(imports.includes("callNative"));
  // The services by which the interpreter decodes and links a method, and calls the compiler.
  assert.deepEqual(
    imports.filter((name) => /^(prepare|link|methodIsHot)$/.test(name)),
    [],
  );
});

test("hello world is under 1 MB gzipped, and has none of the library's large parts", () => {
  assert.ok(gzipSync(hello.module).length < 1_000_000);
  for (const method of [
    "java.util.Formatter.format",
    "java.util.regex.Pattern.compile",
    "java.lang.reflect.Method.invoke",
  ]) {
    assert.deepEqual(hello.whyKept(method), []);
  }
  assert.match(hello.whyKept("java.io.PrintStream.writeln").join("\n"), /Hello\.main.*\n.*println/);
});

test("every cut names something that the library has", () => {
  const source = librarySource(library);
  const exists = (name: string) => {
    const [, owner, method] = /^(.*)\.(.*)$/.exec(name)!;
    const methodAt = source.findClass(descriptorOfBinaryName(owner))?.findMethod(method) ?? -1;
    return methodAt >= 0 || source.findClass(descriptorOfBinaryName(name)) !== undefined;
  };
  assert.deepEqual(
    CUTS.flatMap(({ names }) => names).filter((name) => !exists(name.split(" > ")[0])),
    [],
  );
});

test("a build keeps every exception that its runtime can throw", () => {
  const kept = [...THROWN_BY_VM, ...Object.values(THROWN_BY_NATIVES), "java.lang.ExceptionInInitializerError"];
  // These come only from loading classes, and from a main method that the build has already found.
  const unreachable = /\.(ClassCircularityError|SecurityException|NoSuchMethodError|IOException)$/;
  const thrown = [...runtimes.full.code.matchAll(/"(java\.[a-z.]+\.\w+(?:Exception|Error))"/g)].map(([, name]) => name);
  assert.ok(thrown.includes("java.lang.ArithmeticException"));
  assert.deepEqual(
    thrown.filter((name) => !kept.includes(name) && !unreachable.test(name)),
    [],
  );
});
