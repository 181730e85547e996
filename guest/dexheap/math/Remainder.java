package dexheap.math;

/** IEEE 754's remainder, whose quotient is rounded to the nearest, and to even on a tie. */
public final class Remainder {
    private Remainder() {}

    /** Every step is exact. Reducing by twice the divisor first tells whether the quotient is even. */
    public static double of(double dividend, double divisor) {
        if (!Double.isFinite(dividend) || divisor == 0 || divisor != divisor) return Double.NaN;
        double unit = Math.abs(divisor);
        double rest = Math.abs(dividend % (unit + unit));
        if (rest > unit - rest) {
            rest -= unit;
            if (rest >= unit - rest) rest -= unit;
        }
        return Double.doubleToRawLongBits(dividend) < 0 ? -rest : rest;
    }
}
