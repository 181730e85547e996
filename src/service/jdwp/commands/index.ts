import type { Exchange } from "../session.ts";
import { INVOKE_COMMANDS } from "./invoke.ts";
import { OBJECT_COMMANDS } from "./objects.ts";
import { THREAD_COMMANDS } from "./threads.ts";
import { TYPE_COMMANDS } from "./types.ts";
import { VM_COMMANDS } from "./virtual-machine.ts";

/** Each key is "SET.COMMAND Name", as the specification numbers and names it. */
export type Commands = Readonly<Record<`${number}.${number} ${string}`, (exchange: Exchange) => unknown>>;

let byNumber: Map<string, Commands[keyof Commands]> | undefined;

/** `command` has the set in its high byte. */
export function commandNumbered(command: number): Commands[keyof Commands] | undefined {
  byNumber ??= new Map(
    [VM_COMMANDS, TYPE_COMMANDS, OBJECT_COMMANDS, THREAD_COMMANDS, INVOKE_COMMANDS]
      .flatMap((commands) => Object.entries(commands))
      .map(([key, run]) => [key.split(" ")[0], run]),
  );
  return byNumber.get(`${command >> 8}.${command & 0xff}`);
}
