/**
 * The trace of a young collection. It copies eden's survivors to to-space and promotes the aged ones, leaving the new
 * address plus FORWARDED in the old header. Any slot that it leaves holding a young object gets a dirty card.
 */
import {
  block,
  br,
  brIf,
  type Code,
  choose,
  type Local,
  loop,
  NOTHING,
  rarely,
  select,
  when,
} from "../../wasm/code.ts";
import { i8x16, i32, i64, plus, setWordAt, v128 } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { emitRememberSlot } from "../fast-paths.ts";
import {
  BUFFER_LIMIT_OFFSET,
  CARD_TABLE,
  Card,
  EXHAUSTED_BUFFER,
  OLD_MEDIUM_BUFFER,
  PAGE_KINDS,
  PAGE_SHIFT,
  PROMOTION_BUFFER,
  SURVIVOR_BUFFER,
  WANTED_BYTES,
} from "../layout.ts";
import { ShapeKind } from "../shape.ts";
import { type MarkSweepSpace, SMALL_OBJECT_BYTES } from "../spaces/mark-sweep-space.ts";
import type { Nursery } from "../spaces/nursery.ts";
import { PageKind, type PagePool } from "../spaces/page-pool.ts";
import { type Address, NULL, type Ref } from "../views.ts";
import {
  constant,
  I32,
  markBitOf,
  markByteOf,
  measure,
  pageKindAt,
  pushObject,
  setMarkByte,
  shapeKindOf,
  shiftRight,
} from "./drain-kernel.ts";
import { compileTrace, Tracer } from "./tracer.ts";

const FORWARDED = 1;

/** The last vector may overlap the one before: writing past the end would damage the next object of a swept page. */
function copyObject(from: Local, to: Local, bytes: Local, offset: Local): Code {
  const copyVector = v128.store(i32.add(to, offset), v128.load(i32.add(from, offset)));
  return rarely(i32.eq(bytes, constant(8)), i64.store(to, i64.load(from)), [
    v128.store(to, v128.load(from)),
    offset.set(plus(bytes, -16)),
    copyVector,
    when(
      i32.gt_u(bytes, constant(32)),
      loop((again) => [offset.set(plus(offset, -16)), copyVector, brIf(again, i32.gt_u(offset, constant(16)))]),
    ),
  ]);
}

function scavengeSlot(owner: WasmFunction, slot: Local, top: Local, retryLater: Code): Code {
  const [object, kind, shape, copy, bytes, buffer, scratch] = Array.from({ length: 7 }, () => owner.local(I32));
  const isKind = (expected: PageKind): Code => i32.eq(kind, constant(expected));
  const allocateFrom = (control: Code): Code => [
    scratch.set(i32.add(copy.tee(i32.load(control)), bytes)),
    rarely(i32.gt_u(scratch, i32.load(control, BUFFER_LIMIT_OFFSET)), [
      setWordAt(EXHAUSTED_BUFFER, control),
      setWordAt(WANTED_BYTES, bytes),
      retryLater,
    ]),
    i32.store(control, scratch),
  ];
  const isSmall = i32.le_u(bytes, constant(SMALL_OBJECT_BYTES));
  const evacuate = [
    measure(bytes, object, shape),
    when(
      isKind(PageKind.Eden),
      [allocateFrom(constant(SURVIVOR_BUFFER)), emitRememberSlot(slot)],
      [
        buffer.set(choose(I32, isSmall, constant(PROMOTION_BUFFER), constant(OLD_MEDIUM_BUFFER))),
        allocateFrom(buffer),
        setMarkByte(copy, i32.or(markByteOf(copy), markBitOf(copy))),
      ],
    ),
    copyObject(object, copy, bytes, scratch),
    i32.store(object, plus(copy, FORWARDED)),
    i32.store(slot, copy),
    when(i32.ge_u(shapeKindOf(shape), constant(ShapeKind.ReferenceArray)), pushObject(top, copy)),
  ];
  const followForwarding = [
    i32.store(slot, plus(shape, -FORWARDED)),
    when(isKind(PageKind.Eden), emitRememberSlot(slot)),
  ];
  const promoteInPlace = [
    i32.store8(shiftRight(object, PAGE_SHIFT), constant(PageKind.Large), PAGE_KINDS),
    pushObject(top, object),
  ];
  return block((done) => [
    brIf(done, i32.lt_u(kind.tee(pageKindAt(object.tee(i32.load(slot)))), constant(PageKind.ToSpace))),
    rarely(i32.lt_u(kind, constant(PageKind.Eden)), [
      when(isKind(PageKind.ToSpace), emitRememberSlot(slot), promoteInPlace),
      br(done),
    ]),
    when(i32.and(shape.tee(i32.load(object)), constant(FORWARDED)), followForwarding, evacuate),
  ]);
}

function compileScavenger(): WebAssembly.Module {
  return compileTrace("scavenge", {
    visitSlot: scavengeSlot,
    beforeScan: () => NOTHING,
    isUnsettled: (referent) => i32.ge_u(pageKindAt(referent), constant(PageKind.ToSpace)),
    isPageScanned: (kind) => i32.and(i32.ne(kind, constant(PageKind.Free)), i32.lt_u(kind, constant(PageKind.ToSpace))),
    selectCards: (cards) => i8x16.bitmask(i8x16.eq(cards, i8x16.splat(constant(Card.Dirty)))),
    beforeCard: (index, kind) => {
      const isImmortal = i32.eq(kind, constant(PageKind.Immortal));
      return i32.store8(index, select(isImmortal, constant(Card.Written), constant(Card.Clean)), CARD_TABLE);
    },
  });
}

let compiled: WebAssembly.Module | undefined;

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
    const header = this.views.i32[object >> 2];
    return header & FORWARDED ? ((header - FORWARDED) as Ref) : NULL;
  }

  protected compile(): WebAssembly.Module {
    compiled ??= compileScavenger();
    return compiled;
  }

  protected override afterKernel(): void {
    const { i32: words } = this.views;
    const buffer: Address = words[EXHAUSTED_BUFFER >> 2];
    words[EXHAUSTED_BUFFER >> 2] = 0;
    if (buffer === SURVIVOR_BUFFER) this.nursery.addSurvivorPage();
    else if (buffer !== 0) this.old.makeRoomForCopy(words[WANTED_BYTES >> 2]);
  }
}
