import { type CallSite, findCallSites } from "../../analysis/code/call-sites.ts";
import { ClassIndex } from "../../analysis/code/class-index.ts";
import type { MethodId } from "../../formats/dex/records.ts";
import { describeMethodId, methodError } from "../embed/method-name.ts";
import { toPlain } from "../embed/to-plain.ts";
import { CONTEXT_TYPES, type PlainValue } from "../embed/values.ts";
import type { Outcome } from "./outcome.ts";
import type { CallSession } from "./session.ts";
import { operandTypes, SiteRunner } from "./site-runner.ts";

export type SiteResult = {
  readonly caller: string;
  /** The offset of the call in its method, in code units. */
  readonly pc: number;
  /** As the dex file has it, if it does. */
  readonly line?: number;
} & (
  | ({ readonly args: readonly PlainValue[] } & Outcome)
  | { readonly outcome: "unresolved"; readonly reason: string }
);

/** Runs each call of a method whose arguments are constants, with its caller on the stack, in the order of the files. */
export async function* callAllSites(session: CallSession, method: string): AsyncGenerator<SiteResult> {
  const { members, names, classPath, vm } = session.vm.bridge;
  const ids = members.named(method).map(({ def }) => def.id);
  if (ids.length > 1) throw methodError("method-ambiguous", `${method} is ambiguous.`, ids, names);
  const [target] = ids;
  const describe = (id: MethodId): string => describeMethodId(id, names);
  const index = new ClassIndex(vm.linker.bootLoader.sources[0], classPath);
  for (const site of findCallSites(index, target, describe)) {
    const place = { caller: describe(site.caller.def.id), pc: site.pc, ...(site.line >= 0 && { line: site.line }) };
    const reason = whyUnresolved(target, site);
    if (reason !== undefined) {
      yield { ...place, outcome: "unresolved", reason };
      continue;
    }
    let args: PlainValue[] = [];
    const outcome = await session.attempt((bridge) => {
      const runner = new SiteRunner(bridge, site);
      const operands = runner.operands(target, site.operands);
      // They are copied first, since a decryptor may work in place.
      const { parameters } = target.proto;
      args = parameters.map((type, i) =>
        CONTEXT_TYPES.has(type) ? "<context>" : toPlain(bridge, operands.at(i - parameters.length)),
      );
      return runner.call(target, site.pc, operands);
    });
    yield { ...place, args, ...outcome };
  }
}

function whyUnresolved(target: MethodId, { operands }: CallSite): string | undefined {
  const types = operandTypes(target, operands.length);
  const receivers = types.length - target.proto.parameters.length;
  for (const [i, operand] of operands.entries()) {
    if (operand.kind !== "unknown") continue;
    if (operands.length !== types.length) return operand.reason;
    const which = i < receivers ? "the receiver" : `argument ${i + 1 - receivers}`;
    if (!CONTEXT_TYPES.has(types[i])) return `${which} is not a constant: ${operand.reason}`;
  }
  return undefined;
}
