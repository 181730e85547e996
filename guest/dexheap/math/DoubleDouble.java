package dexheap.math;

/** A number of about 106 bits, as the sum of two doubles. It is for building tables, not for speed. */
final class DoubleDouble {
    static final DoubleDouble ONE = new DoubleDouble(1, 0);

    /** The nearest double to the number. */
    final double high;
    final double low;

    DoubleDouble(double larger, double smaller) {
        high = larger + smaller;
        low = smaller - (high - larger);
    }

    DoubleDouble plus(DoubleDouble other) {
        double sum = high + other.high;
        double part = sum - high;
        return new DoubleDouble(sum, (high - (sum - part)) + (other.high - part) + (low + other.low));
    }

    DoubleDouble times(DoubleDouble other) {
        double product = high * other.high;
        return new DoubleDouble(product, Fused.multiplyAdd(high, other.high, -product) + (high * other.low + low * other.high));
    }

    DoubleDouble over(int divisor) {
        double quotient = high / divisor;
        return new DoubleDouble(quotient, (Fused.multiplyAdd(-quotient, divisor, high) + low) / divisor);
    }

    /** For a number between -1 and 1. */
    DoubleDouble exp() {
        DoubleDouble sum = ONE;
        for (int n = 26; n > 0; n--) sum = ONE.plus(sum.times(this).over(n));
        return sum;
    }
}
