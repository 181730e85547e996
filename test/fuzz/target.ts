import { InputError } from "../../src/formats/errors.ts";
import type { Shape } from "./mutate.ts";

export interface Target extends Shape {
  seeds(): Uint8Array[] | Promise<Uint8Array[]>;
  /** It may refuse its input with an InputError. Anything else that it throws is a fault. */
  read(bytes: Uint8Array): unknown;
  /** A target that starts a VM for its inputs gets one input in this many. */
  readonly cost?: number;
  /** How many inputs `npm test` tries, if 500 would take too long. */
  readonly quickCount?: number;
}

export const refusal = (problem: string): InputError => new InputError("fuzz", { problem, remedy: "" });
