package dexheap.math;

import java.math.BigDecimal;

/** Wasm has no fused multiply-add, so it is built from sums and products whose errors are known exactly. */
public final class Fused {
    private Fused() {}

    /** Whether no step of {@link #multiplyAdd} can overflow or underflow for such an operand. */
    private static boolean isModerate(double x) {
        double size = Math.abs(x);
        return size >= 0x1p-300 && size <= 0x1p300;
    }

    /** Boldo and Melquiond's method: rounding the small terms to odd keeps the last rounding the only one. */
    public static double multiplyAdd(double a, double b, double c) {
        if (!(isModerate(a) && isModerate(b) && isModerate(c))) return multiplyAddExtremes(a, b, c);
        double product = a * b;
        double sum = c + product;
        return sum + sumRoundedToOdd(sumError(c, product, sum), productError(a, b, product));
    }

    private static double multiplyAddExtremes(double a, double b, double c) {
        if (a == 0 || b == 0 || !Double.isFinite(a) || !Double.isFinite(b)) return a * b + c;
        if (c == 0) return a * b;
        if (!Double.isFinite(c)) return c;
        return new BigDecimal(a).multiply(new BigDecimal(b)).add(new BigDecimal(c)).doubleValue();
    }

    /** A product of floats is exact as a double. */
    public static float multiplyAdd(float a, float b, float c) {
        return (float) sumRoundedToOdd((double) a * b, c);
    }

    private static double sumRoundedToOdd(double a, double b) {
        double sum = a + b;
        double error = sumError(a, b, sum);
        long bits = Double.doubleToRawLongBits(sum);
        if (!(Math.abs(error) > 0) || (bits & 1) != 0) return sum;
        return Double.longBitsToDouble(error > 0 == sum > 0 ? bits + 1 : bits - 1);
    }

    private static double sumError(double a, double b, double sum) {
        double shareOfB = sum - a;
        return a - (sum - shareOfB) + (b - shareOfB);
    }

    /** By Dekker's splitting into halves, whose products are exact. */
    private static double productError(double a, double b, double product) {
        double aHead = upperBits(a);
        double bHead = upperBits(b);
        return aHead * bHead - product + aHead * (b - bHead) + (a - aHead) * bHead + (a - aHead) * (b - bHead);
    }

    private static double upperBits(double x) {
        double spread = x * (0x1p27 + 1);
        return spread - (spread - x);
    }
}
