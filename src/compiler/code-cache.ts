// Turns graphs into running code, and takes that code out of use again.

import type { Barrier } from "../heap/collectors/collector.ts";
import type { WasmInterpreter } from "../interpreter/interpreter.ts";
import { EXIT_BUFFER, MethodRecord } from "../runtime/layout.ts";
import type { Vm } from "../runtime/vm.ts";
import { type Environment, instantiate } from "../wasm/link.ts";
import type { ModuleBuilder } from "../wasm/module.ts";
import { Batch } from "./batch.ts";
import { kindsOf } from "./ir/control-operators.ts";
import { SiteTable, type Unit } from "./sites.ts";
import { Stubs } from "./stubs.ts";
import { emitSupport, pollStrideOf } from "./support.ts";

export interface JitServices {
  leaveCompiled(frame: number): void;
  sliceEnded(unitId: number, strides: number): boolean;
}

export class CodeCache {
  readonly sites = new SiteTable();
  private readonly table: WebAssembly.Table;
  private readonly stubs: Stubs;
  private readonly imports: Environment;
  private readonly pollStride: number;
  private readonly barrier: Barrier;
  private readonly isMetered: boolean;
  private readonly slots = new Map<Unit, number>();
  private readonly freeSlots: number[] = [];

  constructor(vm: Vm, interpreter: WasmInterpreter, services: JitServices) {
    vm.host.prepareJit();
    this.table = interpreter.table;
    this.barrier = vm.heap.traits.barrier;
    this.isMetered = vm.meter !== undefined;
    this.pollStride = pollStrideOf(vm);
    this.imports = { ...interpreter.exports, ...services, memory: vm.views.memory, table: this.table };
    Object.assign(this.imports, this.instantiate(emitSupport(this.pollStride, interpreter.cells.ops.link)));
    this.stubs = new Stubs(this.table, (module) => this.instantiate(module));
  }

  newBatch(): Batch {
    return new Batch(this.sites, this.stubs, EXIT_BUFFER, this.pollStride, this.barrier, this.isMetered);
  }

  install(batch: Batch, units: readonly Unit[]): void {
    const exports = this.instantiate(batch.module);
    for (const unit of units) {
      const slot = this.freeSlots.pop() ?? this.table.grow(1);
      this.table.set(slot, exports[unit.id]);
      this.slots.set(unit, slot);
      if (unit.loopEntry !== undefined) continue;
      unit.method.setWord(MethodRecord.Entry, slot);
      unit.method.setWord(MethodRecord.Adapter, this.stubs.adapterOf(kindsOf(unit.method)));
    }
  }

  slotOf(unit: Unit): number {
    return this.slots.get(unit)!;
  }

  /** Activations of the unit that are running go on. */
  uninstall(unit: Unit): void {
    this.freeSlots.push(this.slotOf(unit));
    this.slots.delete(unit);
    if (unit.loopEntry !== undefined) return;
    unit.method.setWord(MethodRecord.Entry, this.stubs.bridgeOf(kindsOf(unit.method)));
    unit.method.setWord(MethodRecord.Adapter, 0);
  }

  private instantiate(module: ModuleBuilder): WebAssembly.Exports {
    return instantiate(module.encode(), this.imports).exports;
  }
}
