/**
 * The trace of a young collection. It copies eden's survivors to to-space and promotes the aged ones. Any slot that it
 * leaves holding a young object gets a dirty card. It reads every slot that changed, so it is also the barrier of the
 * old space's mark and of its compaction.
 */
import { block, br, type Code, choose, type Local, rarely, when } from "../../wasm/code.ts";
import { i8x16, i32, v128, wordAt } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { emitRememberSlot } from "../fast-paths.ts";
import {
  Card,
  OLD_MEDIUM_BUFFER,
  PAGE_KINDS,
  PAGE_SHIFT,
  PROMOTION_BUFFER,
  SCAVENGED_CARDS,
  SURVIVOR_BUFFER,
  WANTED_BYTES,
} from "../layout.ts";
import { reachPromoted, watchObject, watchRange, watchSlot } from "../marking/mark-kernel.ts";
import { type MarkSweepSpace, SMALL_OBJECT_BYTES } from "../spaces/mark-sweep-space.ts";
import type { Nursery } from "../spaces/nursery.ts";
import { PageKind, type PagePool } from "../spaces/page-pool.ts";
import { NULL, type Ref } from "../views.ts";
import { cleanCard, selectWrittenCards } from "./card-kernel.ts";
import { CopyEmitter, forwardedAddress, takeExhaustedBuffer } from "./copy-kernel.ts";
import {
  constant,
  I32,
  markBitOf,
  markByteOf,
  pageKindAt,
  pushObject,
  setMarkByte,
  shiftRight,
} from "./drain-kernel.ts";
import { type TraceModule, Tracer, traceModule } from "./tracer.ts";

function scavengeSlot(owner: WasmFunction, slot: Local, top: Local, retryLater: Code): Code {
  const copier = new CopyEmitter(owner, slot, top, retryLater);
  const { object, copy, bytes } = copier;
  const [kind, buffer] = [owner.local(I32), owner.local(I32)];
  const isKind = (expected: PageKind): Code => i32.eq(kind, constant(expected));
  const isSmall = i32.le_u(bytes, constant(SMALL_OBJECT_BYTES));
  const allocate = when(
    isKind(PageKind.Eden),
    [copier.allocateFrom(constant(SURVIVOR_BUFFER)), emitRememberSlot(slot)],
    [
      buffer.set(choose(I32, isSmall, constant(PROMOTION_BUFFER), constant(OLD_MEDIUM_BUFFER))),
      copier.allocateFrom(buffer),
      setMarkByte(copy, i32.or(markByteOf(copy), markBitOf(copy))),
      reachPromoted(owner, copy, bytes),
    ],
  );
  const promoteInPlace = [
    i32.store8(shiftRight(object, PAGE_SHIFT), constant(PageKind.Large), PAGE_KINDS),
    pushObject(top, object),
  ];
  return block((done) => [
    when(i32.lt_u(kind.tee(pageKindAt(object.tee(i32.load(slot)))), constant(PageKind.Eden)), [
      rarely(
        i32.ge_u(kind, constant(PageKind.ToSpace)),
        when(isKind(PageKind.ToSpace), [emitRememberSlot(slot), br(done)], promoteInPlace),
      ),
      watchSlot(owner, slot, object),
      br(done),
    ]),
    copier.copyOrFollow(allocate, when(isKind(PageKind.Eden), emitRememberSlot(slot))),
  ]);
}

function compileScavenger(): TraceModule {
  return traceModule("scavenge", {
    visitSlot: scavengeSlot,
    beforeScan: watchObject,
    beforeRange: watchRange,
    beforeReferent: watchSlot,
    isUnsettled: (referent) => i32.ge_u(pageKindAt(referent), constant(PageKind.ToSpace)),
    isPageScanned: (kind) => i32.and(i32.ne(kind, constant(PageKind.Free)), i32.lt_u(kind, constant(PageKind.ToSpace))),
    selectCards: (cards) => selectWrittenCards(v128.and(cards, i8x16.splat(wordAt(SCAVENGED_CARDS)))),
    beforeCard: cleanCard,
  });
}

let compiled: TraceModule | undefined;

export class Scavenger extends Tracer {
  constructor(
    pool: PagePool,
    private readonly nursery: Nursery,
    private readonly old: MarkSweepSpace,
  ) {
    super(pool);
  }

  survivorOf(object: Ref): Ref {
    const kind = this.pool.kindAt(object);
    if (kind < PageKind.Eden) return kind === PageKind.YoungLarge ? NULL : object;
    return forwardedAddress(this.views, object);
  }

  /** With `includesWritten`, also the slots that were noted for holding an object of a sparse page. */
  override visitCards(includesWritten = false): void {
    this.views.i32[SCAVENGED_CARDS >> 2] = Card.Dirty | (includesWritten ? Card.Written : 0);
    super.visitCards();
  }

  protected compile(memory: WebAssembly.Memory): WebAssembly.Module {
    compiled ??= compileScavenger();
    return compiled(memory);
  }

  protected override afterKernel(): void {
    const buffer = takeExhaustedBuffer(this.views);
    if (buffer === SURVIVOR_BUFFER) this.nursery.addSurvivorPage();
    else if (buffer !== 0) this.old.makeRoomForCopy(this.views.i32[WANTED_BYTES >> 2]);
  }
}
