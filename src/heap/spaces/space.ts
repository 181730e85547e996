import { sizeOf } from "../shape.ts";
import type { AddressRange, MemoryViews, Ref } from "../views.ts";

export type ObjectVisitor = (object: Ref) => void;

export interface Space {
  /** Every object that has not been freed, in any order. */
  forEachObject(visit: ObjectVisitor): void;
}

/** The range is a gapless sequence of objects. Each is visited before its header is read. */
export function forEachObjectIn(views: MemoryViews, { start, end }: AddressRange, visit: ObjectVisitor): void {
  for (let object = start; object < end; object += sizeOf(views, object as Ref)) visit(object as Ref);
}
