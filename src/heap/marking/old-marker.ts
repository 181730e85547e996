/**
 * The generational collector's mark: whole or in slices, alone or with helpers. It marks in REACHED_BITMAP and totals
 * live bytes in tables of its own, so that the old space stays usable until it ends. docs/barriers.md has the argument.
 */
import type { CollectorContext } from "../collectors/collector.ts";
import {
  BITMAP_SHIFT,
  MARKED_KINDS,
  markerState,
  markStackStart,
  PAGE_LIVE_BYTES,
  PAGE_SHIFT,
  PAGES_START,
  REACHED_BITMAP,
} from "../layout.ts";
import type { ShapeKind } from "../shape.ts";
import { isMarked, setMark } from "../spaces/mark-bitmap.ts";
import { PageKind } from "../spaces/page-pool.ts";
import { IMMORTAL_CARDS } from "../tracing/marker.ts";
import { ENTRIES_PER_CALL, type TraceModule, Tracer, touchedStackBytes, traceModule } from "../tracing/tracer.ts";
import { type Address, NULL, type Ref } from "../views.ts";
import { markMacros } from "./mark-kernel.ts";
import { Parallelism } from "./parallelism.ts";

/** How long the choice between marking alone and with helpers holds. */
const ROUND_MS = 2;
/** Less work than this is not worth waking helpers for. */
const ENTRIES_BEFORE_SHARING = 256;

let compiled: TraceModule | undefined;

export class OldMarker extends Tracer {
  readonly parallelism: Parallelism;

  /** The tables are still zero for the pages from here on. */
  private writtenEnd: Address = PAGES_START;
  private lastKind = PageKind.Large;

  constructor(private readonly context: CollectorContext) {
    super(context.pool, markerState(0), markStackStart(context.pool.end, 0));
    this.parallelism = new Parallelism(context);
  }

  get sideTableBytes(): number {
    return ((this.writtenEnd - PAGES_START) >> BITMAP_SHIFT) + touchedStackBytes(this.views, this.stackBase - 4);
  }

  /** Whether the mark has yet to reach an object that it could free. */
  isUnreached(object: Ref): boolean {
    const kind = this.pool.kindAt(object);
    return kind >= PageKind.Old && kind <= this.lastKind && !isMarked(this.views, object, REACHED_BITMAP);
  }

  survivorOf(object: Ref): Ref {
    return this.isUnreached(object) ? NULL : object;
  }

  /** Drops any mark that is under way, and finds the first work for a new one without doing it. */
  start(firstWeakKind: ShapeKind, entersYoung: boolean): void {
    const { views, context } = this;
    this.lastKind = entersYoung ? PageKind.Aged : PageKind.Large;
    views.i32[MARKED_KINDS >> 2] = this.lastKind - PageKind.Old + 1;
    this.begin(firstWeakKind);
    this.clearTables();
    this.pushCards();
    for (const { start, end, strength } of context.roots.ranges) {
      if (strength === "strong") this.pushRange(start, end());
    }
    // A slot of a guest stack may hold a number by the next slice, so each is read now.
    context.roots.forEachReportedStrongSlot((slot) => {
      const object = views.loadRef(slot);
      if (!this.isUnreached(object)) return;
      setMark(views, object, REACHED_BITMAP);
      this.pushObject(object);
    });
  }

  /** With a limit, it marks alone and reads no clock. */
  override drain(maxEntries?: number): void {
    super.drain(maxEntries ?? ENTRIES_BEFORE_SHARING);
    if (maxEntries === undefined && !this.isDrained) this.markUntil(Number.POSITIVE_INFINITY);
  }

  /** Does some work even if the deadline has passed. */
  markUntil(deadlineMs: number): void {
    const { parallelism } = this;
    const knownCount = this.discovered.length;
    let nowMs: number;
    do {
      const team = parallelism.teamForRound(this.work);
      const [startMs, workBefore] = [performance.now(), this.work];
      const roundEndMs = Math.min(deadlineMs, startMs + ROUND_MS);
      const result = team?.mark(roundEndMs, this.discovered);
      if (result === undefined) {
        do super.drain(ENTRIES_PER_CALL);
        while (!this.isDrained && performance.now() < roundEndMs);
      } else {
        this.work += result.ownWork + result.helpersWork;
        parallelism.helpersWork += result.helpersWork;
      }
      nowMs = performance.now();
      parallelism.choice.record(result !== undefined, this.work - workBefore, nowMs - startMs);
    } while (!this.isDrained && nowMs < deadlineMs);
    // The order in which references are queued must not depend on which thread met them.
    if (this.context.isReproducible && parallelism.team !== undefined) {
      for (const reference of this.discovered.splice(knownCount).sort((a, b) => a - b)) this.discovered.push(reference);
    }
  }

  /** Call when the mark has ended: makes every thread's totals the pages' own. */
  publishLiveBytes(): void {
    const { i32 } = this.views;
    const [first, end] = [PAGES_START, this.pool.touchedEnd].map(
      (page) => (PAGE_LIVE_BYTES >> 2) + (page >> PAGE_SHIFT),
    );
    const [own, ...others] = this.states;
    this.views.copy(4 * first, own + 4 * first, 4 * (end - first));
    for (const state of others) for (let index = first; index < end; index++) i32[index] += i32[(state >> 2) + index];
    this.noteWritten();
  }

  /** Call after anything else has used the place of REACHED_BITMAP, or a mark was dropped. */
  noteWritten(): void {
    this.writtenEnd = this.pool.touchedEnd;
  }

  protected compile(memory: WebAssembly.Memory): WebAssembly.Module {
    compiled ??= traceModule("mark-old", { ...IMMORTAL_CARDS, ...markMacros(false) });
    return compiled(memory);
  }

  private get states(): readonly Address[] {
    return this.parallelism.team?.states ?? [markerState(0)];
  }

  private clearTables(): void {
    const clear = (table: Address, shift: number): void =>
      this.views.fill(0, table + (PAGES_START >> shift), table + (this.writtenEnd >> shift));
    clear(REACHED_BITMAP, BITMAP_SHIFT);
    for (const state of this.states) clear(state + PAGE_LIVE_BYTES, PAGE_SHIFT - 2);
  }
}
