// Branches that cannot be taken yet: tests of types that nothing has, and of statics that nothing changes. If that
// turns out wrong, as reflection can make it, the program reaches an instruction that is not live, and the run ends.
import { RuntimeClass } from "../../runtime/classes/class.ts";
import { RuntimeField } from "../../runtime/classes/members.ts";
import { writtenCount } from "../flow/registers.ts";
import { codeOf } from "../method-bodies.ts";
import type { Facts } from "./facts.ts";
import type { MethodScan } from "./method-scan.ts";
import { isFailure } from "./world.ts";

/** Calls `proceed` once it holds, and returns whether it does already. It may only ever come to hold. */
export type Condition = (proceed: () => void) => boolean;

export function ifFact<Item>(facts: Facts<Item>, item: Item): Condition {
  return (proceed) => {
    facts.when(item, proceed);
    return facts.has(item);
  };
}

type Pair = [Condition | undefined, Condition | undefined];

const ALWAYS: Pair = [undefined, undefined];

/** What must hold for the branch to be taken, and what for it to fall through. */
export function conditionOfBranch(scan: MethodScan, index: number): Pair {
  const { operation, a } = scan.instructions[index];
  if (operation !== "if-eqz" && operation !== "if-nez") return ALWAYS;
  const definition = definitionOf(scan, index, a);
  const [ifZero, ifOther] = definition < 0 ? ALWAYS : conditionOfValue(scan, definition);
  return operation === "if-eqz" ? [ifZero, ifOther] : [ifOther, ifZero];
}

/** The instruction that last wrote the register, if there is only one way from there. Else -1. */
function definitionOf({ instructions, method }: MethodScan, use: number, register: number): number {
  const code = codeOf(method);
  let sought = register;
  for (let index = use; index > 0; index--) {
    const { start, predecessors } = code.blockAt(index);
    const [previous] = predecessors;
    const isEntry = index === start;
    if (
      isEntry &&
      (predecessors.length !== 1 ||
        previous.end !== start ||
        (previous.handlers.length > 0 && previous.handlers.includes(code.blockAt(index))))
    ) {
      return -1;
    }
    const before = instructions[index - 1];
    if (sought < before.a || sought >= before.a + writtenCount(before)) continue;
    if (before.operation !== "move" && before.operation !== "move-object") return index - 1;
    sought = before.b;
  }
  return -1;
}

/** What must hold for the instruction's result to be zero, and what for it to be anything else. */
function conditionOfValue(scan: MethodScan, index: number): Pair {
  const { world, links, instructions } = scan;
  const isResult = instructions[index].operation === "move-result-object";
  const link = links[isResult ? index - 1 : index];
  if (!link || isFailure(link)) return ALWAYS;
  if (link instanceof RuntimeClass) {
    return instructions[index].operation === "instance-of" ? [undefined, scan.ifInhabited(link)] : ALWAYS;
  }
  if (link instanceof RuntimeField && link.isStatic && link.owner.isInitialized) {
    const ifWritten = ifFact(world.writtenStatics, link);
    const isZero = world.vm.values.readStored(link.type, link.offset) === 0;
    if (!isZero) return [ifWritten, undefined];
    if (link.type[0] !== "L") return [undefined, ifWritten];
    const ifInhabited = conditionOfType(scan, link.type, link.owner);
    return [
      undefined,
      ifInhabited ? (proceed) => ifWritten(() => ifInhabited(proceed)) && ifInhabited(() => {}) : ifWritten,
    ];
  }
  if (link instanceof RuntimeField) return [undefined, conditionOfType(scan, link.type, link.owner)];
  if (link.method.qualifiedName === "java.lang.System.getSecurityManager") {
    return [undefined, ifFact(world.reachedNames, "java.lang.System.setSecurityManager")];
  }
  return isResult ? [undefined, conditionOfType(scan, link.method.proto.returnType, link.method.owner)] : ALWAYS;
}

function conditionOfType(scan: MethodScan, type: string, context: RuntimeClass): Condition | undefined {
  const cls = type[0] === "L" ? scan.world.find(type, context.loader) : undefined;
  return cls && scan.ifInhabited(cls);
}
