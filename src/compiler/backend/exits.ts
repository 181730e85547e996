// Saves a frame state for the interpreter, and registers the site that says how to read it back.

import type { Address } from "../../heap/views.ts";
import { registerStorage } from "../../runtime/emit/storage.ts";
import { Source } from "../../runtime/expansion.ts";
import { EXIT_BUFFER_BYTES } from "../../runtime/layout.ts";
import type { Position } from "../../runtime/tiers.ts";
import type { Code, Local } from "../../wasm/code.ts";
import { i32 } from "../../wasm/instructions.ts";
import { TooComplex } from "../compilation.ts";
import type { FrameState, Node } from "../ir/graph.ts";
import { ExitReason, VIRTUAL } from "../ir/operator.ts";
import { constantFor } from "../ir/referent.ts";
import { CompiledSite, type SiteTable, type Unit, type WordReferent, type WrittenRecipe } from "../sites.ts";
import { Copy, type Values } from "./values.ts";

export interface SavedState {
  /** Writes the site's tag into the frame. */
  readonly mark: Code;
  /** Writes the values that are only in locals. */
  readonly save: Code;
}

export class Exits {
  /** The offset of the first byte after all that any site keeps in the frame. */
  frameEnd: number;
  private readonly positions = new Map<FrameState, readonly Position[]>();

  constructor(
    private readonly unit: Unit,
    private readonly sites: SiteTable,
    private readonly values: Values,
    private readonly frame: Local,
    private readonly buffer: Address,
  ) {
    this.frameEnd = values.slotsEnd;
  }

  /** For a frame that is expanded at once, so that its values can pass through a buffer and take no room in it. */
  leaving(state: FrameState, reason: ExitReason): SavedState {
    const [recipe, save, end] = this.describe(state, Source.Address, this.buffer, i32.const(0));
    if (end > this.buffer + EXIT_BUFFER_BYTES) throw new TooComplex();
    return { mark: this.mark(state, [], recipe, reason), save };
  }

  /** For a call. The frame may stay on the stack while other code runs. */
  calling(state: FrameState, roots: readonly Node[]): SavedState {
    const [recipe, save, end] = this.describe(state, Source.FrameOffset, this.values.slotsEnd, this.frame);
    this.frameEnd = Math.max(this.frameEnd, end);
    return { mark: this.mark(state, roots, recipe, ExitReason.Speculation), save };
  }

  /** For a collection, which only looks at the frame. */
  collecting(state: FrameState, roots: readonly Node[]): Code {
    return this.mark(state, roots, undefined, ExitReason.Routine);
  }

  private mark(state: FrameState, roots: readonly Node[], recipe: WrittenRecipe | undefined, reason: ExitReason): Code {
    const offsets = roots.map((root) => this.values.slotOf(root));
    const site = new CompiledSite(this.unit, this.positionsOf(state), offsets, recipe, reason);
    const index = this.unit.sites.push(site) - 1;
    return i32.store(this.frame, constantFor(this.sites.add(site), { kind: "site", index }));
  }

  /** Copies, so that a site does not keep the graph alive. */
  private positionsOf(state: FrameState): readonly Position[] {
    const { method, index, caller } = state;
    const positions = this.positions.get(state) ?? [{ method, index }, ...(caller ? this.positionsOf(caller) : [])];
    this.positions.set(state, positions);
    return positions;
  }

  private describe(
    innermost: FrameState,
    area: Source,
    start: number,
    base: Code,
  ): [WrittenRecipe, save: Code, end: number] {
    const { values } = this;
    const { objects = [] } = innermost;
    const words: number[] = [];
    const registers: number[] = [];
    const save: Code[] = [];
    const saved = new Map<Node, number>();
    let referents: WordReferent[] | undefined;
    let end = start;
    function describeValue(value: Node): void {
      if (value.referent) {
        referents ??= [];
        referents.push({ at: words.length + 1, referent: value.referent });
      }
      if (value.isConstant) {
        words.push(Source.Constant, value.low);
        if (value.isWide) words.push(Source.Constant, value.high);
        return;
      }
      if (value.root !== 0) return void words.push(Source.Address, value.root);
      if (value.operator === VIRTUAL) {
        // One that has no description is never read again.
        const index = objects.findIndex(({ object }) => object === value);
        return void words.push(index < 0 ? Source.Constant : Source.Object, Math.max(index, 0));
      }
      if (values.has(value, Copy.Slot)) return void words.push(Source.FrameOffset, values.slotOf(value));
      let place = saved.get(value);
      if (place === undefined) {
        place = end;
        end += value.isWide ? 8 : 4;
        saved.set(value, place);
        save.push(registerStorage(value.type!).store(base, values.localOf(value), place));
      }
      words.push(area, place);
      if (value.isWide) words.push(area, place + 4);
    }
    for (const object of objects) object.values.forEach(describeValue);
    for (let state: FrameState | undefined = innermost, depth = 0; state; state = state.caller, depth++) {
      for (let i = 0; i < state.values.length; i++) {
        describeValue(state.values[i]);
        registers.push(depth, state.registers[i]);
        if (state.values[i].isWide) registers.push(depth, state.registers[i] + 1);
      }
    }
    const shapes = objects.map(({ object, fields }) => ({ cls: object.facts!.cls!, fields }));
    return [{ objects: shapes, words, registers, referents }, save, end];
  }
}
