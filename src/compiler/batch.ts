import type { Barrier } from "../heap/collectors/collector.ts";
import type { Address } from "../heap/views.ts";
import type { RuntimeMethod } from "../runtime/classes/members.ts";
import { declareAll, HELPER_SIGNATURES, type Helpers, wordSignature } from "../runtime/emit/helpers.ts";
import { UNREACHABLE } from "../wasm/code.ts";
import { ModuleBuilder, type Signature, type WasmFunction } from "../wasm/module.ts";
import { FunctionWriter } from "./backend/function-writer.ts";
import { kindsOf } from "./ir/control-operators.ts";
import type { Graph } from "./ir/graph.ts";
import type { SiteTable, Unit } from "./sites.ts";
import { type Stubs, signatureOf } from "./stubs.ts";
import { SUPPORT_SIGNATURES, type Support } from "./support.ts";

export const signatureOfUnit = ({ method, loopEntry }: Unit): Signature =>
  loopEntry === undefined ? signatureOf(kindsOf(method)) : wordSignature(2, false);

/** The functions that go into one module. Each module that calls has its own copy of the table, so they are few. */
export class Batch {
  readonly module = new ModuleBuilder();
  readonly helpers: Helpers = declareAll(HELPER_SIGNATURES, (name, signature) =>
    this.module.importFunction(name, signature),
  );
  readonly support: Support = declareAll(SUPPORT_SIGNATURES, (name, signature) =>
    this.module.importFunction(name, signature),
  );

  constructor(
    readonly sites: SiteTable,
    readonly stubs: Pick<Stubs, "bridgeOf" | "makeCallable">,
    /** Where code that is leaving for the interpreter puts its values. */
    readonly exitBuffer: Address,
    /** The loop iterations between two looks at the time slice. */
    readonly pollStride: number,
    readonly barrier: Barrier,
    /** Whether a profiler reads the stack at polls. */
    readonly isMetered = false,
  ) {}

  /** What a call of the method may go to without the table. None here, as any of the JIT's code may be discarded. */
  functionOf(_method: RuntimeMethod): WasmFunction | undefined {
    return undefined;
  }

  add(unit: Unit, graph: Graph): WasmFunction {
    const owner = this.declare(unit);
    // The module must stay valid if writing gives up.
    owner.body = UNREACHABLE;
    owner.body = new FunctionWriter(this, unit, graph, owner).write();
    return owner;
  }

  /** The module exports the function under the unit's id. */
  declare(unit: Unit): WasmFunction {
    const owner = this.module.addFunction(String(unit), signatureOfUnit(unit));
    this.module.exportFunction(owner, String(unit.id));
    return owner;
  }
}
