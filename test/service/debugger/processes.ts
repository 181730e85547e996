// A program under the debugger, and the JDK's jdb, as processes to talk to.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import type { TestContext } from "node:test";
import { findJdk } from "../../../scripts/build/jdk/find.ts";
import { PATIENCE_MS } from "../../../scripts/support/process.ts";
import { CLI } from "../../../scripts/support/product.ts";
import { compileJava } from "../../support/vms.ts";

const SOURCE = readFileSync("test/service/debugger/Debuggee.java", "utf8");
const JDB = findJdk().java.replace(/java(\.exe)?$/, "jdb$1");

export const NEEDS_JDB = { skip: !existsSync(JDB) && `${JDB} is missing` };

/** The line of Debuggee.java that ends with this comment. */
export const lineOf = (comment: string): number =>
  SOURCE.split("\n").findIndex((line) => line.endsWith(`// ${comment}`)) + 1;

export const debuggeeJar = (): Promise<string> => compileJava(new Map([["Debuggee.java", SOURCE]]), ["-g"]);

export class Conversation {
  /** All that it has printed, on either stream. */
  output = "";
  readonly exit: Promise<number>;
  private readUpTo = 0;
  private readonly child: ChildProcessWithoutNullStreams;

  constructor(context: TestContext, command: string, args: readonly string[]) {
    this.child = spawn(command, args);
    this.exit = once(this.child, "close").then(([code]) => code);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.on("data", (bytes) => {
        this.output += bytes;
        this.child.emit("output");
      });
    }
    context.after(() => this.kill());
  }

  /** Waits for output after the last that was waited for. */
  async expect(pattern: RegExp): Promise<RegExpExecArray> {
    const match = await this.find(pattern, this.readUpTo);
    this.readUpTo += match.index + match[0].length;
    return match;
  }

  /** Waits for output wherever it comes. What it prints on its two streams may arrive in either order. */
  async find(pattern: RegExp, from = 0): Promise<RegExpExecArray> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (let hasEnded = false; ; ) {
      const match = pattern.exec(this.output.slice(from));
      if (match) return match;
      if (hasEnded) throw new Error(`${pattern} is not at the end of:\n${this.output}`);
      hasEnded = await Promise.race([
        once(this.child, "output", { signal }).then(
          () => false,
          () => true,
        ),
        this.exit.then(() => true),
      ]);
    }
  }

  ask(line: string, answer: RegExp): Promise<RegExpExecArray> {
    this.child.stdin.write(`${line}\n`);
    return this.expect(answer);
  }

  /** jdb evaluates on another thread, and is ready for more only at its next prompt. */
  async evaluate(line: string, answer: RegExp): Promise<void> {
    await this.ask(line, answer);
    await this.expect(/\w+\[\d+\] /);
  }

  kill(): void {
    this.child.kill("SIGKILL");
  }
}

export const startDexheap = (context: TestContext, args: readonly string[]): Conversation =>
  new Conversation(context, process.execPath, [CLI, ...args]);

export const startJdb = (context: TestContext, args: readonly string[]): Conversation =>
  new Conversation(context, JDB, ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Duser.language=en", ...args]);

/** Resolves once the program is listening. */
export async function startDebuggee(context: TestContext, flags: readonly string[], steps: readonly string[]) {
  const program = startDexheap(context, ["run", await debuggeeJar(), ...flags, "--", ...steps]);
  const [, port] = await program.expect(/(?:-attach|address:) (\d+)\n/);
  return { program, port: Number(port) };
}
