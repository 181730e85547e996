import type { ClassDef } from "../../formats/dex/dex-file.ts";
import { decodeCode, type Instruction, MalformedCodeError } from "../../formats/dex/instructions.ts";
import type { MethodDef } from "../../formats/dex/records.ts";
import { FlowGraph } from "../flow/blocks.ts";
import type { Guard } from "../flow/guards.ts";
import { Hierarchy } from "./hierarchy.ts";
import type { TypeOracle } from "./oracle.ts";
import { RegisterTypes } from "./register-types.ts";
import { checkStructure } from "./structure.ts";
import { TypeChecker } from "./type-checker.ts";

export interface Verdict {
  /** Where and why the method is rejected, as "[0x1F] register v0 holds ...". */
  readonly error: string | undefined;
  /** For `analyseMethod`. The method is safe only with these. */
  readonly guards: readonly Guard[];
  /** What the verifier decoded, for `analyseMethod` to take over. */
  readonly instructions?: Instruction[];
}

/**
 * Proves that each instruction gets operands of the types that it names. Whether a member exists, is accessible and
 * is static or not is for the linker to check when it resolves it.
 */
export function verifyMethod({ dex }: ClassDef, method: MethodDef, oracle: TypeOracle): Verdict {
  const code = dex.code(method.codeOffset);
  const types = new RegisterTypes(new Hierarchy(oracle));

  function attempt(narrows: boolean): Verdict {
    try {
      const instructions = decodeCode(code);
      const structure = checkStructure(code, instructions);
      const checker = new TypeChecker(new FlowGraph(code, instructions), structure, method, types, narrows);
      return { error: undefined, guards: checker.check(), instructions };
    } catch (error) {
      if (!(error instanceof MalformedCodeError)) throw error;
      return { error: `[0x${error.pc.toString(16).toUpperCase()}] ${error.fault}`, guards: [] };
    }
  }

  // Narrowing loads every class that an instance-of names, and few methods depend on it.
  const verdict = attempt(false);
  return verdict.error === undefined ? verdict : attempt(true);
}
