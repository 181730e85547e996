import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { parseArgfile } from "../../src/cli/argfile.ts";
import { type CommandLine, splitCommandLine } from "../../src/cli/command-line.ts";
import { scratchDirectory } from "./scratch.ts";

const split = (...argv: string[]): Promise<CommandLine> =>
  splitCommandLine(argv, (option) => ["--main", "--timeout"].includes(option));
const argumentsIn = (text: string): string[] => parseArgfile("args.txt", Buffer.from(text));

test("options may stand anywhere before --, and nothing after it is touched", async () => {
  assert.deepEqual(await split("-Xmx8m", "--main", "M", "run", "a.dex", "-Dk=v", "b.jar", "--", "-Xint", "@x", "--"), {
    words: ["run", "a.dex", "b.jar", "--main", "M"],
    vmOptions: ["-Xmx8m", "-Dk=v"],
    guestArguments: ["-Xint", "@x", "--"],
  });
});

test("in the dalvikvm form, all that follows the class is the guest's", async () => {
  assert.deepEqual(await split("-cp", `a.dex${delimiter}b.jar`, "--timeout", "5", "-Xint", "run", "--help", "@x"), {
    words: ["run", "a.dex", "b.jar", "--main", "run", "--timeout", "5"],
    vmOptions: ["-Xint"],
    guestArguments: ["--help", "@x"],
  });
  await assert.rejects(split("-cp", "a.dex"), { code: "usage" });
  await assert.rejects(split("-cp"), { code: "usage" });
});

test("an @file may hold any part of the command line", async (context) => {
  const directory = scratchDirectory(context, { args: "-Xmx8m\n-cp a.dex Main one\n" });
  assert.deepEqual(await split(`@${join(directory, "args")}`, "two"), {
    words: ["run", "a.dex", "--main", "Main"],
    vmOptions: ["-Xmx8m"],
    guestArguments: ["one", "two"],
  });
  await assert.rejects(split(`@${join(directory, "absent")}`), { code: "cannot-read" });
  assert.deepEqual((await split("run", "@@a.dex")).words, ["run", "@a.dex"]);
});

test("an @file has quotes and comments, and takes Windows paths as they are", () => {
  const text = String.raw`a#b # it's a comment
    -Dk="x y" '' 'say "hi"' "C:\new dir\a.jar" D:\b.jar "a\"b\\"`;
  assert.deepEqual(argumentsIn(text), ["a#b", "-Dk=x y", "", 'say "hi"', "C:\\new dir\\a.jar", "D:\\b.jar", 'a"b\\']);
  assert.throws(() => argumentsIn('a\r\n"b\r\nc"'), { code: "argfile-quote", message: /^Line 2 of args.txt/ });
});

test("an @file reads the same with a BOM, CRLF or UTF-16", () => {
  for (const encoding of ["utf8", "utf16le"] as const) {
    const bytes = Buffer.from("\ufeffrun\r\n\r\n# note\r\ncafé.dex\r\n", encoding);
    assert.deepEqual(parseArgfile("args.txt", bytes), ["run", "café.dex"]);
  }
});
