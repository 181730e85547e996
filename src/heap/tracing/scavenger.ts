/**
 * The trace of a young collection. It copies eden's survivors to to-space and promotes the aged ones, leaving the new
 * address plus FORWARDED in the old header. Any slot that it leaves holding a young object gets a dirty card.
 */
import { block, br, brIf, type Code, type Local, loop, NOTHING, rarely, select, when } from "../../wasm/code.ts";
import { i8x16, i32, i64, plus, setWordAt, v128, wordAt } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { emitRememberSlot } from "../fast-paths.ts";
import {
  BUFFER_LIMIT_OFFSET,
  CARD_TABLE,
  Card,
  PAGE_KINDS,
  PAGE_SHIFT,
  PROMOTION_BUFFER,
  SURVIVOR_BUFFER,
} from "../layout.ts";
import { ShapeKind } from "../shape.ts";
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

/** Where copies go when the inline buffers are full. Each returns room for one, and may refill its buffer. */
export interface CopyAllocators {
  allocateSurvivor(bytes: number): Ref;
  allocatePromoted(bytes: number): Ref;
}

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

function scavengeSlot(
  owner: WasmFunction,
  slot: Local,
  top: Local,
  slow: Record<keyof CopyAllocators, WasmFunction>,
): Code {
  const [object, kind, shape, copy, bytes, scratch] = Array.from({ length: 6 }, () => owner.local(I32));
  const isKind = (expected: PageKind): Code => i32.eq(kind, constant(expected));
  const allocate = (buffer: Address, slowPath: WasmFunction): Code =>
    rarely(
      i32.gt_u(scratch.tee(i32.add(copy.tee(wordAt(buffer)), bytes)), wordAt(buffer + BUFFER_LIMIT_OFFSET)),
      copy.set(slowPath.call(bytes)),
      setWordAt(buffer, scratch),
    );
  const evacuate = [
    measure(bytes, object, shape),
    when(
      isKind(PageKind.Eden),
      [allocate(SURVIVOR_BUFFER, slow.allocateSurvivor), emitRememberSlot(slot)],
      [allocate(PROMOTION_BUFFER, slow.allocatePromoted), setMarkByte(copy, i32.or(markByteOf(copy), markBitOf(copy)))],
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
  return compileTrace("scavenge", (module) => {
    const signature = { parameters: [I32], result: I32 };
    const slow = {
      allocateSurvivor: module.importFunction("allocateSurvivor", signature),
      allocatePromoted: module.importFunction("allocatePromoted", signature),
    };
    return {
      visitSlot: (owner, slot, top) => scavengeSlot(owner, slot, top, slow),
      beforeScan: () => NOTHING,
      isUnsettled: (referent) => i32.ge_u(pageKindAt(referent), constant(PageKind.ToSpace)),
      isPageScanned: (kind) =>
        i32.and(i32.ne(kind, constant(PageKind.Free)), i32.lt_u(kind, constant(PageKind.ToSpace))),
      selectCards: (cards) => i8x16.bitmask(i8x16.eq(cards, i8x16.splat(constant(Card.Dirty)))),
      beforeCard: (index, kind) => {
        const isImmortal = i32.eq(kind, constant(PageKind.Immortal));
        return i32.store8(index, select(isImmortal, constant(Card.Written), constant(Card.Clean)), CARD_TABLE);
      },
    };
  });
}

let compiled: WebAssembly.Module | undefined;

export class Scavenger extends Tracer {
  constructor(
    pool: PagePool,
    private readonly allocators: CopyAllocators,
  ) {
    super(pool);
  }

  survivorOf(object: Ref): Ref {
    const kind = this.pool.kindAt(object);
    if (kind < PageKind.Eden) return kind === PageKind.YoungLarge ? NULL : object;
    const header = this.views.i32[object >> 2];
    return header & FORWARDED ? ((header - FORWARDED) as Ref) : NULL;
  }

  protected instantiate(imports: WebAssembly.ModuleImports): WebAssembly.Instance {
    compiled ??= compileScavenger();
    return new WebAssembly.Instance(compiled, { env: { ...imports, ...this.allocators } });
  }
}
