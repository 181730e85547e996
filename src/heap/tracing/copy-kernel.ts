/** How a trace moves an object, as Wasm. The old header is left holding the new address plus FORWARDED. */
import { brIf, type Code, type Local, loop, rarely, when } from "../../wasm/code.ts";
import { i32, i64, plus, setWordAt, v128 } from "../../wasm/instructions.ts";
import type { WasmFunction } from "../../wasm/module.ts";
import { BUFFER_LIMIT_OFFSET, EXHAUSTED_BUFFER, WANTED_BYTES } from "../layout.ts";
import { ShapeKind } from "../shape.ts";
import { type Address, type MemoryViews, NULL, type Ref } from "../views.ts";
import { constant, I32, measure, pushObject, shapeKindOf } from "./drain-kernel.ts";

const FORWARDED = 1;

/** Where an object of from-space was copied to, or NULL. */
export function forwardedAddress(views: MemoryViews, object: Ref): Ref {
  const header = views.i32[object >> 2];
  return header & FORWARDED ? ((header - FORWARDED) as Ref) : NULL;
}

/** The control words of the buffer that stopped the kernel, or 0. */
export function takeExhaustedBuffer(views: MemoryViews): Address {
  const buffer = views.i32[EXHAUSTED_BUFFER >> 2];
  views.i32[EXHAUSTED_BUFFER >> 2] = 0;
  return buffer;
}

/** The phrases for one visit of `slot`, whose target the caller loads into `object`. */
export class CopyEmitter {
  readonly object: Local;
  readonly copy: Local;
  readonly bytes: Local;

  private readonly shape: Local;
  private readonly scratch: Local;

  constructor(
    owner: WasmFunction,
    private readonly slot: Local,
    private readonly top: Local,
    private readonly retryLater: Code,
  ) {
    [this.object, this.copy, this.bytes, this.shape, this.scratch] = Array.from({ length: 5 }, () => owner.local(I32));
  }

  /** Sets `copy`, or leaves the kernel if the buffer has no room for `bytes`. */
  allocateFrom(control: Code): Code {
    const { copy, bytes, scratch } = this;
    return [
      scratch.set(i32.add(copy.tee(i32.load(control)), bytes)),
      rarely(i32.gt_u(scratch, i32.load(control, BUFFER_LIMIT_OFFSET)), [
        setWordAt(EXHAUSTED_BUFFER, control),
        setWordAt(WANTED_BYTES, bytes),
        this.retryLater,
      ]),
      i32.store(control, scratch),
    ];
  }

  /** Points the slot at the object's copy. `allocate` runs if there is none yet, and `afterFollowing` if there is. */
  copyOrFollow(allocate: Code, afterFollowing: Code): Code {
    const { object, copy, bytes, shape, slot } = this;
    return when(
      i32.and(shape.tee(i32.load(object)), constant(FORWARDED)),
      [i32.store(slot, plus(shape, -FORWARDED)), afterFollowing],
      [
        measure(bytes, object, shape),
        allocate,
        this.copyBytes(),
        i32.store(object, plus(copy, FORWARDED)),
        i32.store(slot, copy),
        when(i32.ge_u(shapeKindOf(shape), constant(ShapeKind.ReferenceArray)), pushObject(this.top, copy)),
      ],
    );
  }

  /** The last vector may overlap the one before: writing past the end would damage the next object of a swept page. */
  private copyBytes(): Code {
    const { object: from, copy: to, bytes, scratch: offset } = this;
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
}
