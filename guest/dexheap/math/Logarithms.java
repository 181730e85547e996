package dexheap.math;

import static dexheap.math.Doubles.magnitude;

/** StrictMath's logarithms. Its specification fixes every coefficient and the order of every operation. */
public final class Logarithms {
    static final double LN2_HEAD = 6.93147180369123816490e-01;
    static final double LN2_TAIL = 1.90821492927058770002e-10;

    // The series of log((1 + s) / (1 - s)) / s - 2, in the square of s.
    private static final double C1 = 6.666666666666735130e-01;
    private static final double C2 = 3.999999999940941908e-01;
    private static final double C3 = 2.857142874366239149e-01;
    private static final double C4 = 2.222219843214978396e-01;
    private static final double C5 = 1.818357216161805012e-01;
    private static final double C6 = 1.531383769920937332e-01;
    private static final double C7 = 1.479819860511658591e-01;

    private Logarithms() {}

    /** Writes x as 2^exponent * (1 + f), with 1 + f between the roots of 1/2 and 2. */
    public static double log(double x) {
        if (!(x > 0)) return x == 0 ? Double.NEGATIVE_INFINITY : Double.NaN;
        if (x == Double.POSITIVE_INFINITY) return x;
        boolean isSubnormal = x < Double.MIN_NORMAL;
        long bits = Double.doubleToRawLongBits(isSubnormal ? x * 0x1p54 : x);
        int leading = (int) (bits >> 32) & 0xfffff;
        int halvings = leading + 0x95f64 >> 20;
        double exponent = (int) (bits >> 52) - (isSubnormal ? 1023 + 54 : 1023) + halvings;
        double f = withExponent(bits, -halvings) - 1;

        // The logarithm of 1 + f is f less this.
        double shortfall;
        if ((leading + 2 & 0xfffff) < 3) {
            shortfall = f * f * (0.5 - 0.33333333333333333 * f) - exponent * LN2_TAIL;
        } else {
            double s = f / (2 + f);
            double series = logSeries(s * s);
            double halfSquare = 0.5 * f * f;
            shortfall = leading >= 0x6147a && leading <= 0x6b851
                    ? halfSquare - (s * (halfSquare + series) + exponent * LN2_TAIL)
                    : s * (f - series) - exponent * LN2_TAIL;
        }
        return exponent * LN2_HEAD - (shortfall - f);
    }

    private static double logSeries(double square) {
        double fourth = square * square;
        return square * (C1 + fourth * (C3 + fourth * (C5 + fourth * C7))) + fourth * (C2 + fourth * (C4 + fourth * C6));
    }

    public static double log10(double x) {
        if (!(x > 0) || x == Double.POSITIVE_INFINITY) return log(x);
        boolean isSubnormal = x < Double.MIN_NORMAL;
        long bits = Double.doubleToRawLongBits(isSubnormal ? x * 0x1p54 : x);
        int exponent = (int) (bits >> 52) - (isSubnormal ? 1023 + 54 : 1023);
        // Both parts get the sign of the result, so that they cannot cancel.
        int halvings = exponent < 0 ? 1 : 0;
        double rest = withExponent(bits, -halvings);
        double twos = exponent + halvings;
        return twos * 3.69423907715893078616e-13 + 4.34294481903251816668e-01 * log(rest) + twos * 3.01029995663611771306e-01;
    }

    public static double log1p(double x) {
        if (!(x > -1) || x == Double.POSITIVE_INFINITY) return log(1 + x);
        if (Math.abs(x) < 0x1p-29) return Math.abs(x) < 0x1p-54 ? x : x - x * x * 0.5;
        if (magnitude(x) < (x > 0 ? 0x3fda827a : 0x3fd2bec4)) return x - log1pShortfall(x, 0);
        double sum = x < 0x1p53 ? 1 + x : x;
        long bits = Double.doubleToRawLongBits(sum);
        int exponent = (int) (bits >> 52) - 1023;
        double rounding = x >= 0x1p53 ? 0 : (exponent > 0 ? 1 - (sum - x) : x - (sum - 1)) / sum;
        int leading = (int) (bits >> 32) & 0xfffff;
        int halvings = leading < 0x6a09e ? 0 : 1;
        double f = withExponent(bits, -halvings) - 1;
        double twos = exponent + halvings;
        double tail = twos == 0 ? 0 : twos * LN2_TAIL + rounding;
        boolean isNearOne = leading == 0 || leading > 0xffffc;
        double shortfall = isNearOne ? 0.5 * f * f * (1 - 0.66666666666666666 * f) - tail : log1pShortfall(f, tail);
        return twos * LN2_HEAD - (shortfall - f);
    }

    /** f - log(1 + f) - tail. */
    private static double log1pShortfall(double f, double tail) {
        double halfSquare = 0.5 * f * f;
        double s = f / (2 + f);
        double z = s * s;
        double series = z * (C1 + z * (C2 + z * (C3 + z * (C4 + z * (C5 + z * (C6 + z * C7))))));
        return halfSquare - (s * (halfSquare + series) + tail);
    }

    private static double withExponent(long bits, int exponent) {
        return Double.longBitsToDouble(bits & (1L << 52) - 1 | (long) (1023 + exponent) << 52);
    }
}
