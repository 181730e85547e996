import { InputError, LimitError, UnsupportedError } from "../formats/errors.ts";

export const enum ExitCode {
  Success = 0,
  No = 1,
  BadInput = 2,
  Unsupported = 69,
  Bug = 70,
  Limit = 124,
}

export interface Failure {
  readonly exitCode: ExitCode;
  readonly message: string;
}

/** From the outcome that says least about the program to the one that says most. */
const EXIT_CODES_OF_OUTCOMES: readonly (readonly [RegExp, ExitCode])[] = [
  [/^unsupported$/, ExitCode.Unsupported],
  [/^limit$/, ExitCode.Limit],
  [/^invalid$/, ExitCode.BadInput],
  [/^(threw|exited|failed)$/, ExitCode.No],
];

/** For several calls or tests, each of which had its own outcome. */
export function exitCodeOfOutcomes(outcomes: readonly string[]): ExitCode {
  return EXIT_CODES_OF_OUTCOMES.find(([kind]) => outcomes.some((each) => kind.test(each)))?.[1] ?? ExitCode.Success;
}

/** What to tell the user about whatever ended a command. The host's stack is shown only on request. */
export function failureOf(error: unknown, showStack: boolean): Failure {
  const stack = showStack && error instanceof Error ? `\n${error.stack}` : "";
  const failure = (exitCode: ExitCode, text: string): Failure => ({ exitCode, message: `dexheap: ${text}${stack}\n` });
  if (error instanceof InputError) return failure(ExitCode.BadInput, error.message);
  if (error instanceof LimitError) return failure(ExitCode.Limit, error.message);
  if (error instanceof UnsupportedError) return failure(ExitCode.Unsupported, `not supported: ${error.need}`);
  const advice = "This is a bug in dexheap. Please report it, with the output of a run with DEXHEAP_DEBUG=1.";
  return failure(ExitCode.Bug, `internal error: ${error instanceof Error ? error.message : error}\n${advice}`);
}
