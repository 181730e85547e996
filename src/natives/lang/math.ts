import type { NativeTable } from "../../runtime/natives.ts";

const UNARY = [
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "log",
  "log10",
  "sinh",
  "cosh",
  "tanh",
  "expm1",
  "log1p",
] as const;

export const MATH_NATIVES: NativeTable = {
  ...Object.fromEntries(
    UNARY.map((name) => [`java.lang.StrictMath.${name}`, (_vm: unknown, x: number) => Math[name](x)]),
  ),
  "java.lang.StrictMath.atan2": (_vm, y: number, x: number) => Math.atan2(y, x),
};
