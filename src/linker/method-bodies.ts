// What the runtime needs to know about the dex code at a position.
import { GrowingDex } from "../formats/dex/growing-dex.ts";
import type { Instruction } from "../formats/dex/instructions.ts";
import { UnsupportedError } from "../formats/errors.ts";
import type { RuntimeClass } from "../runtime/classes/class.ts";
import type { Linker } from "../runtime/classes/linker.ts";
import type { Loader } from "../runtime/classes/loader.ts";
import { describeMethod, type RuntimeMethod } from "../runtime/classes/members.ts";
import { binaryNameOf, typeNameOf } from "../runtime/classes/names.ts";
import { GuestError } from "../runtime/guest-error.ts";
import type { Position } from "../runtime/tiers.ts";
import { analyseMethod, type MethodCode } from "./flow/method-code.ts";
import { verifyOrRecall } from "./proofs.ts";

const bodies = new WeakMap<RuntimeMethod, MethodCode>();

/** Throws VerifyError. Verifying may load classes. */
export function verifiedCodeOf(linker: Linker, method: RuntimeMethod): MethodCode {
  const { owner } = method;
  if (owner.isTrusted) return codeOf(method);
  const { error, guards, instructions } = verifyOrRecall(owner.def!, method.def, "run", (type) =>
    loadable(linker, type, owner.loader),
  );
  if (error !== undefined) {
    throw new GuestError(
      "java.lang.VerifyError",
      `Verifier rejected class ${owner.name}: ${method} failed to verify: ${error}`,
    );
  }
  bodies.set(method, analyseMethod(owner.def!.dex, method.def, guards, instructions));
  return codeOf(method);
}

/**
 * Methods are verified when they first run, but ART rejects a whole class before initialising it. This does the same,
 * for a program that asks for the class by name. It loads the app's classes only to confirm an error.
 * A class file is exempt, since that would convert every method.
 */
export function verifyClass(linker: Linker, cls: RuntimeClass): void {
  if (cls.isTrusted || cls.def?.dex instanceof GrowingDex) return;
  const lookUp = (type: string): RuntimeClass | undefined =>
    linker.findLoaded(type, cls.loader) ?? loadable(linker, type, linker.bootLoader);
  for (const method of cls.methods) {
    if (method.def.codeOffset === 0) continue;
    if (verifyOrRecall(cls.def!, method.def, "load", lookUp).error !== undefined) verifiedCodeOf(linker, method);
  }
}

/** A class that cannot load is no error until an instruction that needs it runs. */
function loadable(linker: Linker, descriptor: string, loader: Loader): RuntimeClass | undefined {
  try {
    return linker.findClass(descriptor, loader);
  } catch (error) {
    if (error instanceof GuestError || error instanceof UnsupportedError) return undefined;
    throw error;
  }
}

/** The method must be trusted, or have been verified. */
export function codeOf(method: RuntimeMethod): MethodCode {
  let code = bodies.get(method);
  if (code === undefined) {
    code = analyseMethod(method.owner.def!.dex, method.def);
    bodies.set(method, code);
  }
  return code;
}

export const instructionAt = ({ method, index }: Position): Instruction => codeOf(method).instructions[index];

/** Loads nothing: a catch type can match only if it is one of the exception's own classes. */
export function handlerAt(linker: Linker, position: Position, exception: RuntimeClass): number {
  const { def, loader } = position.method.owner;
  for (const { typeIndex, target } of instructionAt(position).handlers) {
    if (typeIndex < 0) return target;
    const descriptor = def!.dex.type(typeIndex);
    let cls: RuntimeClass | undefined = exception;
    while (cls && cls.descriptor !== descriptor) cls = cls.superclass;
    if (cls && (linker.findLoaded(descriptor, loader) ?? cls) === cls) return target;
  }
  return -1;
}

const nullMessages = new WeakMap<Instruction, string>();

/** Kept, since a site that throws once tends to throw often. */
export function describeNullAccess(position: Position): string {
  const instruction = instructionAt(position);
  if (!nullMessages.has(instruction)) nullMessages.set(instruction, nullMessageAt(position));
  return nullMessages.get(instruction)!;
}

function nullMessageAt(position: Position): string {
  const { dex } = position.method.owner.def!;
  const { operation, index, spec } = instructionAt(position);
  if (spec.pool === "method") {
    const { owner, name, proto } = dex.method(index);
    const kind = operation.slice("invoke-".length);
    return `Attempt to invoke ${kind} method '${describeMethod(owner, name, proto)}' on a null object reference`;
  }
  if (spec.pool === "field") {
    const { owner, name, type } = dex.field(index);
    const field = `${typeNameOf(type)} ${binaryNameOf(owner)}.${name}`;
    const action = spec.writes ? "read from" : "write to";
    return `Attempt to ${action} field '${field}' on a null object reference in method '${position.method}'`;
  }
  if (operation === "throw") return "throw with null exception";
  if (operation === "array-length") return "Attempt to get length of null array";
  if (operation.startsWith("monitor")) return "Attempt to do a synchronize operation on a null object";
  return `Attempt to ${spec.writes ? "read from" : "write to"} null array`;
}
