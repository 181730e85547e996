/**
 * The trace of a semi-space collection. It copies every object of the nursery's from-space, and marks those that
 * cannot move.
 */
import { NOTHING, select, when } from "../../wasm/code.ts";
import { i32 } from "../../wasm/instructions.ts";
import { SURVIVOR_BUFFER } from "../layout.ts";
import { isMarked } from "../spaces/mark-bitmap.ts";
import type { Nursery } from "../spaces/nursery.ts";
import { PageKind, type PagePool } from "../spaces/page-pool.ts";
import { NULL, type Ref } from "../views.ts";
import { CopyEmitter, forwardedAddress, takeExhaustedBuffer } from "./copy-kernel.ts";
import { constant, I32, pageKindAt } from "./drain-kernel.ts";
import { countLiveBytes, IMMORTAL_CARDS, isUnmarked, markSlot } from "./marker.ts";
import { type TraceModule, Tracer, traceModule } from "./tracer.ts";

function compileEvacuator(): TraceModule {
  return traceModule("evacuate", {
    ...IMMORTAL_CARDS,
    visitSlot(owner, slot, top, retryLater) {
      const copier = new CopyEmitter(owner, slot, top, retryLater);
      const kind = owner.local(I32);
      return when(
        i32.eq(kind.tee(pageKindAt(copier.object.tee(i32.load(slot)))), constant(PageKind.Eden)),
        copier.copyOrFollow(copier.allocateFrom(constant(SURVIVOR_BUFFER)), NOTHING),
        when(
          i32.ne(kind, constant(PageKind.ToSpace)),
          markSlot(owner, slot, top, (object) => countLiveBytes(owner, object, i32.load(object))),
        ),
      );
    },
    beforeScan: () => NOTHING,
    isUnsettled: (referent) =>
      select(i32.eq(pageKindAt(referent), constant(PageKind.Eden)), constant(1), isUnmarked(referent)),
  });
}

let compiled: TraceModule | undefined;

export class Evacuator extends Tracer {
  constructor(
    pool: PagePool,
    private readonly space: Nursery,
  ) {
    super(pool);
  }

  survivorOf(object: Ref): Ref {
    const kind = this.pool.kindAt(object);
    if (kind === PageKind.Eden) return forwardedAddress(this.views, object);
    return kind === PageKind.ToSpace || isMarked(this.views, object) ? object : NULL;
  }

  protected compile(memory: WebAssembly.Memory): WebAssembly.Module {
    compiled ??= compileEvacuator();
    return compiled(memory);
  }

  protected override afterKernel(): void {
    if (takeExhaustedBuffer(this.views) !== 0) this.space.addSurvivorPage();
  }
}
