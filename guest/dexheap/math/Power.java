package dexheap.math;

/**
 * Math.pow as exp(y log x), with a table for each half. It is three times as fast as the algorithm that StrictMath
 * prescribes, and like Android's and HotSpot's it is nearly always the correctly rounded result.
 */
public final class Power {
    private Power() {}

    private static final int TABLE_BITS = 7;
    private static final int ENTRIES = 1 << TABLE_BITS;
    private static final int INDEX_SHIFT = 52 - TABLE_BITS;
    /** About 0.709. The logarithm's range starts here, so that 1 lies in the middle of an entry. */
    private static final long RANGE_START = 0x3fe6b00000000000L;

    private static final DoubleDouble LN2 = new DoubleDouble(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
    /** It has 33 bits, so that its product with an exponent or a count of steps is exact. */
    private static final double LN2_HIGH = 0x1.62e42fefp-1;
    private static final double LN2_LOW = (LN2.high - LN2_HIGH) + LN2.low;
    /** Adding it rounds to an integer, which is then the low bits of the sum. */
    private static final double ROUNDER = 0x1.8p52;
    /** Beyond this the result may not be a normal number. */
    private static final double MAX_EXPONENT = 700;

    /** For each entry: a number of 10 bits near its reciprocal, and the two parts of that number's logarithm, negated. */
    private static final double[] LOGARITHMS = new double[3 * ENTRIES];
    /** The two parts of each power of two between 1 and 2. */
    private static final double[] POWERS = new double[2 * ENTRIES];

    static {
        for (int i = 0; i < ENTRIES; i++) {
            double middle = Double.longBitsToDouble(RANGE_START + ((2L * i + 1) << (INDEX_SHIFT - 1)));
            double reciprocal = Math.rint(512 / middle) / 512;
            double estimate = -StrictMath.log(reciprocal);
            // One step of Newton's method. The product is within 2^-52 of 1.
            DoubleDouble product = new DoubleDouble(estimate, 0).exp().times(new DoubleDouble(reciprocal, 0));
            // A multiple of 2^-33, so that it adds exactly to a multiple of LN2_HIGH.
            double high = Math.rint(estimate * 0x1p33) * 0x1p-33;
            LOGARITHMS[3 * i] = reciprocal;
            LOGARITHMS[3 * i + 1] = high;
            LOGARITHMS[3 * i + 2] = (estimate - high) - ((product.high - 1) + product.low);

            DoubleDouble power = LN2.times(new DoubleDouble((double) i / ENTRIES, 0)).exp();
            POWERS[2 * i] = power.high;
            POWERS[2 * i + 1] = power.low;
        }
    }

    public static double pow(double x, double y) {
        if (y == 2) return x * x;
        if (!(x >= Double.MIN_NORMAL && x <= Double.MAX_VALUE)) return StrictMath.pow(x, y);

        // x = 2^k z, and z = (1 + r) / reciprocal with r below 2^-7. Both parts of r are exact.
        long bits = Double.doubleToRawLongBits(x);
        long offset = bits - RANGE_START;
        int entry = 3 * ((int) (offset >>> INDEX_SHIFT) & (ENTRIES - 1));
        int k = (int) (offset >> 52);
        long zBits = bits - ((long) k << 52);
        // Rounded, not cut, so that the parts of r never cancel.
        double zHigh = Doubles.withoutLowerHalf(Double.longBitsToDouble(zBits + (1L << 31)));
        double reciprocal = LOGARITHMS[entry];
        double rHigh = zHigh * reciprocal - 1;
        double rLow = (Double.longBitsToDouble(zBits) - zHigh) * reciprocal;
        double r = rHigh + rLow;

        // The large terms of log(1 + r) are summed with their rounding errors.
        double table = k * LN2_HIGH + LOGARITHMS[entry + 1];
        double linear = table + r;
        double square = -0.5 * rHigh * rHigh;
        double quadratic = linear + square;
        double r2 = r * r;
        double series = r * r2 * (1.0 / 3 - r * 0.25
                + r2 * (0.2 - r * (1.0 / 6) + r2 * (1.0 / 7 - r * 0.125 + r2 * (1.0 / 9 - r * 0.1))));
        double rest = (k * LN2_LOW + LOGARITHMS[entry + 2]) + ((table - linear) + r) + ((rHigh - r) + rLow)
                + ((linear - quadratic) + square) - 0.5 * rLow * (r + rHigh) + series;

        double logHigh = upper26Bits(quadratic + rest);
        double logLow = (quadratic - logHigh) + rest;
        double yHigh = upper26Bits(y);
        double exponent = yHigh * logHigh;
        if (!(Math.abs(exponent) < MAX_EXPONENT)) return StrictMath.pow(x, y);
        return exp(exponent, (y - yHigh) * logHigh + y * logLow);
    }

    private static double exp(double high, double low) {
        double rounded = high * (ENTRIES / LN2_HIGH) + ROUNDER;
        int steps = (int) Double.doubleToRawLongBits(rounded);
        double count = rounded - ROUNDER;
        double r = (high - count * (LN2_HIGH / ENTRIES)) + (low - count * (LN2_LOW / ENTRIES));
        double r2 = r * r;
        double series = r + r2 * (0.5 + r * (1.0 / 6) + r2 * (1.0 / 24 + r * (1.0 / 120) + r2 * (1.0 / 720)));
        int entry = 2 * (steps & (ENTRIES - 1));
        double mantissa = POWERS[entry] + (POWERS[entry + 1] + POWERS[entry] * series);
        return mantissa * Double.longBitsToDouble((long) (1023 + (steps >> TABLE_BITS)) << 52);
    }

    /** The product of two such numbers is exact. */
    private static double upper26Bits(double x) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(x) & (-1L << 27));
    }
}
