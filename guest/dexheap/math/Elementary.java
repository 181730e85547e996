package dexheap.math;

import static dexheap.math.Doubles.magnitude;

/** More of StrictMath, whose specification fixes every coefficient and the order of every operation. */
public final class Elementary {
    private static final double LN2_HEAD = 6.93147180369123816490e-01;
    private static final double LN2_TAIL = 1.90821492927058770002e-10;
    private static final double PI_TAIL = 1.2246467991473531772e-16;

    // As magnitudes.
    private static final int HALF_LN2 = 0x3fd62e43;
    private static final int LARGEST_EXPONENT = 0x40862e42;

    private Elementary() {}

    /** Writes x as 2^exponent * (1 + f), with 1 + f between the roots of 1/2 and 2. */
    public static double log(double x) {
        if (!(x > 0)) return x == 0 ? Double.NEGATIVE_INFINITY : Double.NaN;
        if (x == Double.POSITIVE_INFINITY) return x;
        boolean isSubnormal = x < Double.MIN_NORMAL;
        long bits = Double.doubleToRawLongBits(isSubnormal ? x * 0x1p54 : x);
        int leading = (int) (bits >> 32) & 0xfffff;
        int halvings = leading + 0x95f64 >> 20;
        double exponent = (int) (bits >> 52) - (isSubnormal ? 1023 + 54 : 1023) + halvings;
        double f = Double.longBitsToDouble(bits & (1L << 52) - 1 | (long) (1023 - halvings) << 52) - 1;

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
        return square * (6.666666666666735130e-01 + fourth * (2.857142874366239149e-01
                        + fourth * (1.818357216161805012e-01 + fourth * 1.479819860511658591e-01)))
                + fourth * (3.999999999940941908e-01
                        + fourth * (2.222219843214978396e-01 + fourth * 1.531383769920937332e-01));
    }

    /** Measures from the nearest of 0, 1/2, 1, 3/2 and infinity, whose arctangents are known as head + tail. */
    public static double atan(double x) {
        double size = Math.abs(x);
        if (!(size >= 0x1p-29)) return x;
        if (size < 0.4375) return x - atanShortfall(x);
        double angle;
        if (size < 0.6875) {
            angle = atanFrom(4.63647609000806093515e-01, 2.26987774529616870924e-17, (2 * size - 1) / (2 + size));
        } else if (size < 1.1875) {
            angle = atanFrom(Math.PI / 4, 3.06161699786838301793e-17, (size - 1) / (size + 1));
        } else if (size < 2.4375) {
            angle = atanFrom(9.82793723247329054082e-01, 1.39033110312309984516e-17, (size - 1.5) / (1 + 1.5 * size));
        } else {
            angle = atanFrom(Math.PI / 2, 6.12323399573676603587e-17, -1 / size);
        }
        return x < 0 ? -angle : angle;
    }

    private static double atanFrom(double head, double tail, double x) {
        return head - (atanShortfall(x) - tail - x);
    }

    /** x - atan(x), for small x. */
    private static double atanShortfall(double x) {
        double square = x * x;
        double fourth = square * square;
        double odd = square * (3.33333333333329318027e-01 + fourth * (1.42857142725034663711e-01
                + fourth * (9.09088713343650656196e-02 + fourth * (6.66107313738753120669e-02
                + fourth * (4.97687799461593236017e-02 + fourth * 1.62858201153657823623e-02)))));
        double even = fourth * (-1.99999999998764832476e-01 + fourth * (-1.11111104054623557880e-01
                + fourth * (-7.69187620504482999495e-02
                + fourth * (-5.83357013379057348645e-02 + fourth * -3.65315727442169155270e-02))));
        return x * (odd + even);
    }

    public static double atan2(double y, double x) {
        if (x != x || y != y) return x + y;
        if (x == 1) return atan(y);
        return Math.copySign(upperHalfAngle(Math.abs(y), x), y);
    }

    private static double upperHalfAngle(double y, double x) {
        boolean isLeft = Double.doubleToRawLongBits(x) < 0;
        if (Double.isInfinite(x) && Double.isInfinite(y)) return isLeft ? 3 * (Math.PI / 4) : Math.PI / 4;
        if (y == 0 || Double.isInfinite(x)) return isLeft ? Math.PI : 0;
        if (x == 0 || Double.isInfinite(y)) return Math.PI / 2;
        int steepness = magnitude(y) - magnitude(x) >> 20;
        double angle = steepness > 60 ? Math.PI / 2 : isLeft && steepness < -60 ? 0 : atan(Math.abs(y / x));
        return isLeft ? Math.PI - (angle - PI_TAIL) : angle;
    }

    public static double cosh(double x) {
        double size = Math.abs(x);
        if (magnitude(x) < HALF_LN2) {
            double grown = StrictMath.expm1(size);
            return 1 + grown * grown / (2 * (1 + grown));
        }
        if (magnitude(x) >= LARGEST_EXPONENT) {
            double root = StrictMath.exp(0.5 * size);
            return 0.5 * root * root;
        }
        double power = StrictMath.exp(size);
        return size < 22 ? 0.5 * power + 0.5 / power : 0.5 * power;
    }

    public static double tanh(double x) {
        double size = Math.abs(x);
        if (!(size >= 0x1p-55)) return x;
        if (size >= 22) return Math.signum(x);
        double grown = StrictMath.expm1(size >= 1 ? 2 * size : -2 * size);
        return Math.copySign(size >= 1 ? 1 - 2 / (grown + 2) : -grown / (grown + 2), x);
    }

    /** Every step is exact. Reducing by twice the divisor first tells whether the quotient is even. */
    public static double remainder(double dividend, double divisor) {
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
