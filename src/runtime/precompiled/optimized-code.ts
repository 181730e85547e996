import type { Address } from "../../heap/views.ts";
import { type Environment, instantiate } from "../../wasm/link.ts";
import { type ExpandableSite, FIRST_RESTART_STRIDES, mustLeaveLoop, type ObjectShape } from "../expansion.ts";
import { Global, MethodRecord } from "../layout.ts";
import type { Position } from "../tiers.ts";
import type { Vm } from "../vm.ts";
import { type OptimizedDirectory, Part, type PartReader, type UnitTable } from "./format.ts";
import { floorOf, Table } from "./table.ts";

/** A check that failed before a loop will fail again, and an exit costs as much as a few hundred plain iterations. */
const REST_AFTER_HOISTING = 2000;

type SiteLists = [number[], number[], number[], number[], ObjectShape[]];

interface LoadedSite extends ExpandableSite {
  readonly isHoisted: boolean;
}

/** The optimised functions of a release build, and their sites. Making one puts them in use. */
export class OptimizedCode {
  private readonly table: Table;
  private readonly firstSites: readonly number[];
  private readonly units = new Map<number, UnitTable>();
  private readonly sites = new Map<number, LoadedSite>();
  private readonly restarts: { restartStrides: number }[];

  constructor(
    private readonly vm: Vm,
    readPart: PartReader,
    slots: WebAssembly.Table,
    core: Environment,
  ) {
    const { i32 } = vm.views;
    this.table = new Table(readPart(Part.OptimizedTable));
    const { entries, firstSites } = this.table.read<OptimizedDirectory>(0);
    this.firstSites = firstSites;
    this.restarts = firstSites.map(() => ({ restartStrides: FIRST_RESTART_STRIDES }));
    vm.host.prepareJit();
    const support = instantiate(readPart(Part.Support), {
      ...core,
      leaveCompiled: (frame: Address) => this.leave(frame),
      sliceEnded: (unit: number, strides: number) => mustLeaveLoop(vm, this.restarts[unit], strides),
    });
    const { exports } = instantiate(readPart(Part.Optimized), { ...core, ...support.exports });
    for (const [slot, code] of Object.entries(exports)) slots.set(Number(slot), code);
    for (const [record, entry, adapter] of entries) {
      i32[(record + MethodRecord.Entry) >> 2] = entry;
      i32[(record + MethodRecord.Adapter) >> 2] = adapter;
    }
    i32[Global.LoopRest >> 2] = 0;
  }

  siteOf(tag: number): LoadedSite {
    return this.sites.get(tag) ?? this.sites.set(tag, this.readSite(tag >> 1)).get(tag)!;
  }

  private leave(frame: Address): void {
    const { stack, views, compiledFrames } = this.vm;
    if (this.siteOf(stack.tagOf(frame)).isHoisted) views.i32[Global.LoopRest >> 2] = REST_AFTER_HOISTING;
    stack.top = compiledFrames.expand(frame);
  }

  private readSite(number: number): LoadedSite {
    const { firstSites, units } = this;
    const unit = floorOf(firstSites.length, (each) => firstSites[each], number);
    const { frameBytes, lists, sites, hoisted } =
      units.get(unit) ?? units.set(unit, this.table.read(1 + unit)).get(unit)!;
    const saved = sites[number - firstSites[unit]].map((list) => lists[list!]);
    const [pairs, referenceOffsets, words, registers, objects] = saved as SiteLists;
    const positions: Position[] = [];
    for (let at = 0; at < pairs.length; at += 2) {
      positions.push({ method: this.vm.linker.methodAt(pairs[at]), index: pairs[at + 1] });
    }
    const recipe = words && { words, registers, objects };
    return { frameBytes, referenceOffsets, positions, recipe, isHoisted: hoisted.includes(number) };
  }
}
