import { ShapeField } from "../../heap/shape.ts";
import { ClassRecord } from "../layout.ts";
import type { RuntimeClass } from "./class.ts";

/** Where a runtime charges more than ART 14 does. Objects are padded to match, so a size is always a charge. */
export interface ObjectCharges {
  /** Whether a string of ASCII takes one byte a character. */
  readonly compressesStrings: boolean;
  /** An instance's charge, rounded; for an array or a string, its charge when empty, unrounded. */
  readonly baseBytesOf?: (cls: RuntimeClass) => number;
}

/** Objects of the boot image stay as they are: they are never copied, swept or charged. */
export function padClass(cls: RuntimeClass, charges: ObjectCharges | undefined): void {
  if (!charges?.baseBytesOf) return;
  cls.views.i32[(cls.record + ShapeField.BaseBytes) >> 2] = charges.baseBytesOf(cls);
  if (cls.def && !cls.isFinalizable) cls.setWord(ClassRecord.AllocationBytes, cls.baseBytes);
}
