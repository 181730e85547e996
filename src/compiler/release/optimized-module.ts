// Writes all of a release build's optimised code as one module, in which calls between methods are direct.

import { codeOf } from "../../linker/method-bodies.ts";
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import { EXIT_BUFFER } from "../../runtime/layout.ts";
import { type OptimizedDirectory, Slot, type UnitTable } from "../../runtime/precompiled/format.ts";
import type { Vm } from "../../runtime/vm.ts";
import { UNREACHABLE } from "../../wasm/code.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { FunctionWriter } from "../backend/function-writer.ts";
import { Batch, signatureOfUnit } from "../batch.ts";
import { TooComplex } from "../compilation.ts";
import { loopNestsOf } from "../frontend/dex-loops.ts";
import { kindsOf } from "../ir/control-operators.ts";
import { SiteTable, Unit } from "../sites.ts";
import { addStubs, importInterpretNested, shapeOf } from "../stubs.ts";
import { pollStrideOf } from "../support.ts";
import type { Choice } from "./choose-units.ts";
import { encodeTable } from "./method-table.ts";
import type { Crossings } from "./plain-writer.ts";
import { unitTableOf } from "./unit-table.ts";

class MethodCrossings implements Crossings {
  readonly exits = new Set<number>();
  /** By the index of the loop's header. */
  readonly loopSlots = new Map<number, number>();

  constructor(private readonly method: RuntimeMethod) {}

  loopSlot(from: number, to: number): number | undefined {
    const slot = this.loopSlots.get(to);
    if (slot === undefined) return undefined;
    const code = codeOf(this.method);
    return loopNestsOf(code)[code.blockAt(from).index].some(({ header }) => header.start === to) ? slot : undefined;
  }
}

export class OptimizedModule extends Batch {
  readonly crossings = new Map<RuntimeMethod, MethodCrossings>();
  /** The first slot that it leaves free. */
  nextSlot: number = Slot.FirstOptimized;
  private readonly interpretNested = importInterpretNested(this.module);
  private readonly functions = new Map<RuntimeMethod, WasmFunction>();
  private readonly stubsByShape = new Map<string, ReturnType<typeof addStubs>>();
  private readonly slots = new Map<WasmFunction, number>();
  private readonly entries: OptimizedDirectory["entries"][number][] = [];
  private siteCount = 0;
  private readonly firstSites: number[] = [];
  private readonly unitTables: UnitTable[] = [];

  constructor(vm: Vm, choices: readonly Choice[]) {
    // Every known method is callable already, through `functionOf`.
    const stubs = { bridgeOf: (kinds: string): number => this.slotOf(this.stubsOf(kinds)[0]), makeCallable() {} };
    super(new SiteTable(), stubs, EXIT_BUFFER, pollStrideOf(vm), vm.heap.traits.barrier);
    const units = choices.map(({ method, loopEntry }, id) => new Unit(id, method, loopEntry));
    const owners = units.map((unit) => this.module.addFunction(String(unit), signatureOfUnit(unit)));
    for (const { id, method, loopEntry } of units) if (loopEntry === undefined) this.functions.set(method, owners[id]);
    for (const unit of units) this.write(unit, choices[unit.id], owners[unit.id]);
  }

  override functionOf(method: RuntimeMethod): WasmFunction {
    return this.functions.get(method) ?? this.stubsOf(kindsOf(method))[0];
  }

  encodeTable(): Uint8Array {
    const directory: OptimizedDirectory = { entries: this.entries, firstSites: this.firstSites };
    return encodeTable([directory, ...this.unitTables]);
  }

  private write(unit: Unit, { graph }: Choice, owner: WasmFunction): void {
    const { method, loopEntry } = unit;
    const firstSite = this.siteCount;
    try {
      owner.body = new FunctionWriter(this, unit, graph, owner).write();
      if (loopEntry !== undefined) this.crossingsOf(method).loopSlots.set(loopEntry, this.slotOf(owner));
      else this.entries.push([method.record, this.slotOf(owner), this.slotOf(this.stubsOf(kindsOf(method))[1])]);
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      // Other functions may call it already.
      owner.body = loopEntry === undefined ? this.stubsOf(kindsOf(method))[0].call(...owner.parameters) : UNREACHABLE;
    }
    const { sites } = unit;
    this.siteCount += sites.length;
    for (const { positions } of sites) for (const at of positions) this.crossingsOf(at.method).exits.add(at.index);
    this.firstSites.push(firstSite);
    this.unitTables.push(unitTableOf(unit, firstSite));
  }

  private crossingsOf(method: RuntimeMethod): MethodCrossings {
    return this.crossings.get(method) ?? this.crossings.set(method, new MethodCrossings(method)).get(method)!;
  }

  private stubsOf(kinds: string): ReturnType<typeof addStubs> {
    const shape = shapeOf(kinds);
    if (!this.stubsByShape.has(shape)) this.stubsByShape.set(shape, addStubs(this.module, this.interpretNested, shape));
    return this.stubsByShape.get(shape)!;
  }

  private slotOf(target: WasmFunction): number {
    if (!this.slots.has(target)) {
      this.module.exportFunction(target, String(this.nextSlot));
      this.slots.set(target, this.nextSlot++);
    }
    return this.slots.get(target)!;
  }
}
