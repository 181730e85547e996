// The rest of StrictMath. V8 computes these with the very algorithms that Java prescribes, which a test checks.
import type { NativeTable } from "../../runtime/natives.ts";

export const MATH_NATIVES: NativeTable = {
  "java.lang.StrictMath.asin": (_vm, x: number) => Math.asin(x),
  "java.lang.StrictMath.acos": (_vm, x: number) => Math.acos(x),
  "java.lang.StrictMath.log10": (_vm, x: number) => Math.log10(x),
  "java.lang.StrictMath.log1p": (_vm, x: number) => Math.log1p(x),
  "java.lang.StrictMath.expm1": (_vm, x: number) => Math.expm1(x),
  "java.lang.StrictMath.sinh": (_vm, x: number) => Math.sinh(x),
};
