package java.lang;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.math.Exponentials;
import dexheap.math.Fused;
import dexheap.math.InverseTrigonometry;
import dexheap.math.Logarithms;
import dexheap.math.Power;
import dexheap.math.Remainder;
import dexheap.math.Trigonometry;

/** The JDK's natives, in Java: the bits do not depend on the host, and compiled code need not leave Wasm. */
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
    public static double asin(double x) {
        return InverseTrigonometry.asin(x);
    }

    @Replace
    public static double acos(double x) {
        return InverseTrigonometry.acos(x);
    }

    @Replace
    public static double atan(double x) {
        return InverseTrigonometry.atan(x);
    }

    @Replace
    public static double log(double x) {
        return Logarithms.log(x);
    }

    @Replace
    public static double log10(double x) {
        return Logarithms.log10(x);
    }

    @Replace
    public static double log1p(double x) {
        return Logarithms.log1p(x);
    }

    @Replace
    public static double expm1(double x) {
        return Exponentials.expm1(x);
    }

    @Replace
    public static double sinh(double x) {
        return Exponentials.sinh(x);
    }

    @Replace
    public static double cosh(double x) {
        return Exponentials.cosh(x);
    }

    @Replace
    public static double tanh(double x) {
        return Exponentials.tanh(x);
    }

    @Replace
    public static double atan2(double y, double x) {
        return InverseTrigonometry.atan2(y, x);
    }

    @Replace
    public static double IEEEremainder(double dividend, double divisor) {
        return Remainder.of(dividend, divisor);
    }
}

@Patch(Math.class)
final class MathPatch {
    @Replace
    public static double pow(double x, double y) {
        return Power.pow(x, y);
    }

    @Replace
    public static double fma(double a, double b, double c) {
        return Fused.multiplyAdd(a, b, c);
    }

    @Replace
    public static float fma(float a, float b, float c) {
        return Fused.multiplyAdd(a, b, c);
    }
}
