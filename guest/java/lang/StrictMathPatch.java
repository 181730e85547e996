package java.lang;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.math.Elementary;
import dexheap.math.Fused;
import dexheap.math.Trigonometry;

/** The functions that loops call most are Java, so that compiled code need not leave Wasm for them. */
@Patch(StrictMath.class)
final class StrictMathPatch {
    @Replace
    public static double sin(double x) {
        return Trigonometry.sin(x);
    }

    @Replace
    public static double cos(double x) {
        return Trigonometry.cos(x);
    }

    @Replace
    public static double tan(double x) {
        return Trigonometry.tan(x);
    }

    @Replace
    public static double log(double x) {
        return Elementary.log(x);
    }

    @Replace
    public static double atan(double x) {
        return Elementary.atan(x);
    }

    @Replace
    public static double atan2(double y, double x) {
        return Elementary.atan2(y, x);
    }

    @Replace
    public static double cosh(double x) {
        return Elementary.cosh(x);
    }

    @Replace
    public static double tanh(double x) {
        return Elementary.tanh(x);
    }

    @Replace
    public static double IEEEremainder(double dividend, double divisor) {
        return Elementary.remainder(dividend, divisor);
    }
}

@Patch(Math.class)
final class MathPatch {
    @Replace
    public static double fma(double a, double b, double c) {
        return Fused.multiplyAdd(a, b, c);
    }

    @Replace
    public static float fma(float a, float b, float c) {
        return Fused.multiplyAdd(a, b, c);
    }
}
