// One VM's dealings with the code that earlier ones compiled.
import type { RuntimeMethod } from "../../runtime/classes/members.ts";
import type { Vm } from "../../runtime/vm.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import type { Batch } from "../batch.ts";
import type { Compilation } from "../compilation.ts";
import type { Unit } from "../sites.ts";
import { Names } from "./names.ts";
import { restoreUnit, Standing, standingOf } from "./restore-unit.ts";
import { storeUnit } from "./store-unit.ts";
import type { CodeStore, StoredUnit } from "./stored-unit.ts";

const keyOf = ({ owner, position }: RuntimeMethod, loopEntry: number | undefined): string =>
  `${position} ${loopEntry ?? ""} ${owner.descriptor}`;
const METHOD_KEY = /^(\d+) {2}(.*)$/s;

/** A program's phases may each need their own. The oldest, which serves its start, is always kept. */
const MAX_VERSIONS = 5;

export class StoredCode {
  private readonly names: Names;
  /** The versions that this VM has had, or can never have. */
  private readonly spent = new Set<StoredUnit>();
  /** The keys that have had code in this VM. */
  private readonly visited = new Set<string>();

  constructor(
    vm: Vm,
    private readonly store: CodeStore,
  ) {
    this.names = new Names(vm);
  }

  /** The newest version whose premises hold now, if it is newer than `current`. Each is given once. */
  take(method: RuntimeMethod, loopEntry: number | undefined, current?: StoredUnit): StoredUnit | undefined {
    const key = keyOf(method, loopEntry);
    for (const version of this.store.get(key)) {
      if (version === current || !this.isNamed(method)) break;
      const standing = this.spent.has(version) ? Standing.NoLonger : standingOf(version, this.names);
      if (standing !== Standing.NotYet) this.spent.add(version);
      if (standing === Standing.Stale)
        this.store.set(
          key,
          this.store.get(key).filter((each) => each !== version),
        );
      if (standing !== Standing.Holds) continue;
      this.visited.add(key);
      return version;
    }
    return undefined;
  }

  /** The loaded methods that have stored code, and have not yet had any code in this VM. */
  waiting(): RuntimeMethod[] {
    const methods: RuntimeMethod[] = [];
    for (const key of this.store.keys()) {
      const [, position, descriptor] = (!this.visited.has(key) && METHOD_KEY.exec(key)) || [];
      const method = descriptor && this.names.classNamed(descriptor)?.methods[Number(position)];
      if (method) methods.push(method);
    }
    return methods;
  }

  restore(stored: StoredUnit, unit: Unit, batch: Batch): RuntimeMethod[] {
    return restoreUnit(stored, unit, batch, this.names);
  }

  remember(unit: Unit, compilation: Compilation, code: WasmFunction): void {
    const key = keyOf(unit.method, unit.loopEntry);
    const stored = storeUnit(unit, compilation, code);
    if (this.isNamed(unit.method)) this.visited.add(key);
    if (!stored) return;
    this.spent.add(stored);
    const versions = [stored, ...this.store.get(key)];
    versions.splice(MAX_VERSIONS - 1, versions.length - MAX_VERSIONS);
    this.store.set(key, versions);
  }

  /** Another loader may have a class of the same name. */
  private isNamed({ owner }: RuntimeMethod): boolean {
    return this.names.classNamed(owner.descriptor) === owner;
  }
}
