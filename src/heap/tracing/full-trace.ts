/** The steps that every collection of the whole heap shares. */
import type { GcReason } from "../binding.ts";
import type { CollectorContext } from "../collectors/collector.ts";
import { ShapeKind } from "../shape.ts";
import { Compaction } from "../spaces/compactor.ts";
import type { MarkSweepSpace } from "../spaces/mark-sweep-space.ts";
import type { Ref } from "../views.ts";
import type { Reachability, Tracer } from "./tracer.ts";

/** ART keeps soft references until the alternative is running out of memory. Dalvik questions them every time. */
export function firstWeakKindFor({ sizing }: CollectorContext, reason: GcReason): ShapeKind {
  return reason === "last-resort" || sizing.halvesSoftReferences ? ShapeKind.Soft : ShapeKind.Weak;
}

/** Traces all that lives, then settles references, finalizers and weak roots. */
export function traceHeap(context: CollectorContext, tracer: Tracer, reason: GcReason): void {
  tracer.begin(firstWeakKindFor(context, reason));
  finishTrace(context, tracer, reason);
}

/** The same, for a trace that has begun. */
export function finishTrace(context: CollectorContext, tracer: Tracer, reason: GcReason): void {
  tracer.visitCards();
  context.roots.traceForFull(tracer);
  settleHeap(context, tracer, reason);
}

/** Call once all that the roots hold has been reached, or is pending. */
export function settleHeap(context: CollectorContext, reachability: Reachability, reason: GcReason): void {
  const { sizing, references, roots } = context;
  if (sizing.halvesSoftReferences && reason !== "last-resort") references.keepHalfOfSoft(reachability);
  references.settle(reachability, false);
  roots.sweepWeak(reachability, true);
}

/** Slides a space that was just marked and swept, updates every reference, and returns how many bytes moved. */
export function compactSpace({ pool, roots, references }: CollectorContext, space: MarkSweepSpace): number {
  const compaction = new Compaction(pool, space);
  const forward = (object: Ref): Ref => compaction.forward(object);
  roots.relocate(forward);
  references.relocate(forward);
  return compaction.finish();
}
