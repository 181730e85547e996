import { InputError, LimitError, UnsupportedError } from "../../formats/errors.ts";
import { GuestExit, JavaException } from "../embed/errors.ts";
import type { PlainValue } from "../embed/values.ts";

export type Failure =
  | { readonly outcome: "threw"; readonly error: string; readonly stackTrace: string }
  | { readonly outcome: "exited"; readonly error: string; readonly exitCode: number }
  | { readonly outcome: "unsupported" | "limit" | "invalid"; readonly error: string };

/** `result` is absent for a void method. */
export type Outcome = { readonly outcome: "returned"; readonly result?: PlainValue } | Failure;

/** What ended a call. A bug of ours is no outcome, and is thrown on. */
export function failureOf(error: unknown): Failure {
  if (error instanceof JavaException) return thrown(error);
  if (error instanceof GuestExit) return { outcome: "exited", error: error.message, exitCode: error.exitCode };
  if (error instanceof LimitError) return { outcome: "limit", error: error.message };
  if (error instanceof InputError) return { outcome: "invalid", error: error.message };
  if (error instanceof UnsupportedError) return { outcome: "unsupported", error: error.need };
  throw error;
}

function thrown(exception: JavaException): Failure {
  let stackTrace = `${exception.message}\n`;
  try {
    stackTrace = exception.stackTrace();
  } catch (another) {
    // Printing runs the exception's own methods, on a heap that may be full.
    if (!(another instanceof JavaException)) failureOf(another);
  }
  exception.object.release();
  return { outcome: "threw", error: stackTrace.split(/\n(?=\tat |Caused by: |$)/, 1)[0], stackTrace };
}
