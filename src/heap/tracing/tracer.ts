/** Drives a trace's Wasm kernels: feeds them roots and cards, and runs them until the work stack is empty. */
import { ModuleBuilder, type WasmFunction } from "../../wasm/module.ts";
import { FIRST_WEAK_KIND, PAGES_START, SCRATCH_SLOT, WORK_STACK_TOP } from "../layout.ts";
import type { ShapeKind } from "../shape.ts";
import type { PagePool } from "../spaces/page-pool.ts";
import type { Address, MemoryViews, Ref } from "../views.ts";
import { addCardScan, type CardMacros, type PushCards } from "./card-kernel.ts";
import { addDrain, type Drain, I32, RANGE_TAG, type TraceMacros } from "./drain-kernel.ts";

/** V8 moves a function to optimised code only between calls, so the kernel returns this often. */
const ENTRIES_PER_CALL = 4096;
const ROOT_BATCH_STACK_BYTES = 16 * 1024;

/** `declare` may add imports of its own. Every address in a kernel is fixed, so one module serves all heaps. */
export function compileTrace(
  name: string,
  declare: (module: ModuleBuilder) => TraceMacros & CardMacros,
): WebAssembly.Module {
  const module = new ModuleBuilder();
  const discover: WasmFunction = module.importFunction("discover", { parameters: [I32] });
  const macros = declare(module);
  addDrain(module, name, discover, macros);
  addCardScan(module, `${name}-cards`, macros);
  return new WebAssembly.Module(module.encode());
}

interface Kernels {
  readonly drain: Drain;
  readonly pushCards: PushCards;
}

export abstract class Tracer {
  /** Reference objects met since this was last emptied, whose referents were not yet known to live. */
  discovered: Ref[] = [];
  /** Stack entries popped since `begin`: a measure of cost that does not depend on the clock. */
  work = 0;

  protected readonly views: MemoryViews;
  private readonly stackBase: Address;
  private kernels: Kernels | undefined;

  constructor(protected readonly pool: PagePool) {
    this.views = pool.views;
    this.stackBase = pool.end;
  }

  /** Where a non-null object now is, or NULL if the trace has not reached it. */
  abstract survivorOf(object: Ref): Ref;

  /** Called at the first collection, so that a run with none compiles nothing. */
  protected abstract instantiate(imports: WebAssembly.ModuleImports): WebAssembly.Instance;

  /** Reference objects of a kind below `firstWeakKind` hold their referents strongly. */
  begin(firstWeakKind: ShapeKind | typeof ALL_STRONG): void {
    this.kernels ??= this.instantiate({
      memory: this.views.memory,
      discover: (reference: Ref) => this.discovered.push(reference),
    }).exports as unknown as Kernels;
    this.views.i32[WORK_STACK_TOP >> 2] = this.stackBase;
    this.views.i32[FIRST_WEAK_KIND >> 2] = firstWeakKind;
    this.work = 0;
  }

  /** The slots are updated by the next `drain` at the latest. */
  visitRange(start: Address, end: Address): void {
    const { i32 } = this.views;
    const top = i32[WORK_STACK_TOP >> 2];
    i32[top >> 2] = end;
    i32[(top >> 2) + 1] = start + RANGE_TAG;
    i32[WORK_STACK_TOP >> 2] = top + 8;
    if (top - this.stackBase >= ROOT_BATCH_STACK_BYTES) this.drain();
  }

  readonly visitSlot = (slot: Address): void => this.visitRange(slot, slot + 4);

  /** Traces from an object at once, and returns where it now is. */
  readonly keepAlive = (object: Ref): Ref => {
    this.views.i32[SCRATCH_SLOT >> 2] = object;
    this.visitSlot(SCRATCH_SLOT);
    this.drain();
    return this.views.loadRef(SCRATCH_SLOT);
  };

  /** Traces from the cards that this trace's kernel selects. */
  visitCards(): void {
    const end = this.pool.touchedEnd;
    for (let page = PAGES_START; page < end; this.drain()) page = this.kernels!.pushCards(page, end);
  }

  drain(): void {
    while (this.views.i32[WORK_STACK_TOP >> 2] !== this.stackBase) {
      this.work += ENTRIES_PER_CALL - this.kernels!.drain(this.stackBase, ENTRIES_PER_CALL);
    }
  }
}

export const ALL_STRONG = 0xff;
