// Runs what the manual and --help print. docs/contributing.md says how to write examples that it can run.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { transformSync } from "esbuild";
import { scripts } from "../../package.json";
import { listFiles } from "../../scripts/support/files.ts";
import { PATIENCE_MS } from "../../scripts/support/process.ts";
import { dexheapIn } from "../embed/guest.ts";
import { HAS_JUNIT, sampleFiles, sampleProject } from "./project.ts";

const PAGES = ["README.md", ...listFiles("docs", ".md").map((name) => `docs/${name}`)];
const BLOCK = /^(<!-- not run: .+ -->\n+)?```(\w*)\n([\s\S]*?)^```$/gm;
/** These wait for a browser or a debugger. */
const WAITING = /dexheap playground|--(debug|service)\b(?!-)/;

const files = await sampleFiles();
const help = (...command: string[]): string => dexheapIn(".")(...command, "--help").stdout;
const programHelp = help();
const commands = [
  ...programHelp
    .split("\nCommands:")[1]
    .split("\n\n")[0]
    .matchAll(/^ {2}(?!help)(\w+)/gm),
];
const helps = new Map(commands.map(([, name]) => [name, help(name)]));

function shell(directory: string, line: string, exitCode = 0): string {
  const PATH = [join(directory, "node_modules/.bin"), dirname(process.execPath), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, NODE_TEST_CONTEXT: undefined };
  const options = { cwd: directory, env, encoding: "utf8", input: "", timeout: PATIENCE_MS } as const;
  const { status, stdout, stderr } = spawnSync("bash", ["-o", "pipefail", "-c", line], options);
  assert.equal(status, exitCode, `${line}\n${stdout.slice(-2000)}${stderr}`);
  return stdout;
}

/** All that can be checked of a command that is not run. */
function checkOptions(line: string): void {
  const [, command, rest] = /\bdexheap (\w+)(.*?)(?: -- |[|&#]|$)/.exec(line) ?? [];
  if (command === undefined) return;
  assert.ok(helps.has(command), `${line}: there is no such command`);
  for (const [option] of rest.matchAll(/--[a-z-]+/g)) {
    assert.match(helps.get(command)!, new RegExp(`${option}(?![a-z-])`), `${line}: there is no ${option}`);
  }
}

function runLine(context: TestContext, directory: string, line: string): void {
  const [, script] = /^npm (?:run )?([\w:]+)/.exec(line) ?? [];
  const [, path] = /^node scripts\/run\.js (\S+\.ts)/.exec(line) ?? [];
  if (script !== undefined) assert.ok(script === "install" || script === "pack" || script in scripts, line);
  else if (path !== undefined) assert.ok(existsSync(path), line);
  else if (!HAS_JUNIT && /dexheap test/.test(line)) context.diagnostic(`Without JUnit, not run: ${line}`);
  else if (WAITING.test(line)) checkOptions(line);
  else shell(directory, line, Number(/# exits (\d+)/.exec(line)?.[1] ?? 0));
}

function runProgram(directory: string, source: string): void {
  const { code } = transformSync(source, {
    loader: "ts",
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
  });
  writeFileSync(join(directory, "example.js"), code);
  const printed = shell(directory, "node example.js").trim().split("\n").join(", ");
  for (const [, promised] of source.matchAll(/\/\/ prints (.*)/g)) assert.ok(printed.includes(promised), printed);
}

const linesOf = (block: string): string[] =>
  block
    .replaceAll("\\\n", "")
    .split("\n")
    .filter((line) => /^\s*[^#\s]/.test(line));

for (const page of PAGES.filter((each) => /```(sh|js|ts)\n|`dexheap [a-z]+ /.test(readFileSync(each, "utf8")))) {
  test(`${page}: the commands and the code work`, (context) => {
    const text = readFileSync(page, "utf8");
    const directory = sampleProject(context, files);
    const programs: string[] = [];
    for (const [, isSkipped, language, block] of text.matchAll(BLOCK)) {
      if (language === "sh" && isSkipped) linesOf(block).forEach(checkOptions);
      else if (language === "sh") for (const line of linesOf(block)) runLine(context, directory, line);
      else if (/^[jt]s$/.test(language) && !isSkipped)
        programs.push((/^import /m.test(block) ? "" : (programs.pop() ?? "")) + block);
    }
    for (const program of programs) runProgram(directory, program);
    for (const [, span] of text.matchAll(/`(dexheap [a-z]+ [^`]*)`/g)) checkOptions(span);
  });
}

test("every link in the manual leads somewhere", () => {
  const anchorsOf = (page: string): string[] =>
    [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [
      ...readFileSync(page, "utf8")
        .replace(BLOCK, "")
        .matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path === "" ? page : join(dirname(page), path);
      return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor))
        ? []
        : `${page} ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
});

test("the command of the Gradle task works", (context) => {
  const [, words] = /commandLine\(\n([\s\S]*?)\n {4}\)/.exec(readFileSync("docs/testing.md", "utf8"))!;
  const line = words
    .replace(/providers\..*getOrElse/, "")
    .match(/"[^"]*"/g)!
    .join(" ")
    .replaceAll('"', "");
  runLine(context, sampleProject(context, files), line);
});

for (const [command, text] of [["", programHelp], ...helps]) {
  test(`dexheap ${command} --help has examples, and they work`, (context) => {
    const examples = linesOf(/^Examples?:\n((?: .*\n)+)/m.exec(text)?.[1] ?? "");
    assert.ok(examples.some((line) => line.includes(`dexheap ${command}`)));
    const directory = sampleProject(context, files);
    for (const line of examples) runLine(context, directory, line.trim());
  });
}
