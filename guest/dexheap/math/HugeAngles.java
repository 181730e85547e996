package dexheap.math;

import java.math.BigInteger;

/**
 * Payne and Hanek's reduction: of 2/pi, only the digits that reach the last bits of the whole turns matter. Numbers
 * are in 24-bit digits, most significant first, since where they are cut decides the last bit of a result.
 */
final class HugeAngles {
    private static final int DIGIT_BITS = 24;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
    /** How many digits of the rest must be significant. */
    private static final int PRECISION = 4;

    /** The fraction digits of 2/pi, after two zeros. */
    private static final int[] TWO_OVER_PI = new int[68];

    /** Terms of 24 bits each, whose sum is pi/2. */
    private static final double[] HALF_PI = new double[PRECISION + 1];

    static {
        int bits = DIGIT_BITS * (TWO_OVER_PI.length + 1);
        BigInteger quarterPi = arctangentOfInverse(5, bits).shiftLeft(2).subtract(arctangentOfInverse(239, bits));
        BigInteger twoOverPi = BigInteger.ONE.shiftLeft(2 * bits - 1).divide(quarterPi);
        for (int i = 2; i < TWO_OVER_PI.length; i++) TWO_OVER_PI[i] = digitAt(twoOverPi, bits - DIGIT_BITS * (i - 1));
        for (int i = 0; i < HALF_PI.length; i++) {
            int depth = DIGIT_BITS * (i + 1);
            HALF_PI[i] = Math.scalb((double) digitAt(quarterPi, bits - depth), 1 - depth);
        }
    }

    private HugeAngles() {}

    private static int digitAt(BigInteger number, int lowestBit) {
        return number.shiftRight(lowestBit).intValue() & DIGIT_MASK;
    }

    /** atan(1 / n), times 2^bits. */
    private static BigInteger arctangentOfInverse(int n, int bits) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = BigInteger.ONE.shiftLeft(bits).divide(BigInteger.valueOf(n));
        for (int k = 1; power.signum() != 0; k += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(k)));
            power = power.divide(BigInteger.valueOf(-n * n));
        }
        return sum;
    }

    static double reduce(int function, double x) {
        int exponent = Math.getExponent(x) - (DIGIT_BITS - 1);
        int skipped = Math.max((exponent - 3) / DIGIT_BITS, 0);
        // The weight of the product's digit 0, as a power of two. Digit 1 is the first that is no mere carry.
        int scale = exponent - DIGIT_BITS * skipped;
        for (int length = PRECISION + 2; ; ) {
            long[] digits = product(x, skipped, length);
            int halves = takeHalves(digits, scale);
            boolean isPastHalf = (halves & 1) != 0;
            if (isPastHalf) {
                for (int i = 0; i < length; i++) digits[i] = -digits[i];
                carry(digits);
                takeHalves(digits, scale);
            }
            int zeros = 0;
            while (zeros < length && digits[zeros] == 0) zeros++;
            if (length - zeros > PRECISION) {
                return toRadians(function, x < 0, halves + 1 >> 1, isPastHalf ? -1 : 1, digits, scale);
            }
            length = zeros + PRECISION + 1;
        }
    }

    private static long[] product(double x, int skipped, int length) {
        long significand = Double.doubleToRawLongBits(x) & (1L << 52) - 1 | 1L << 52;
        long first = significand >> 29;
        long second = significand >> 5 & DIGIT_MASK;
        long third = significand << 19 & DIGIT_MASK;
        long[] digits = new long[length];
        for (int i = 1, at = skipped; i < length; i++, at++) {
            digits[i] = first * TWO_OVER_PI[at + 2] + second * TWO_OVER_PI[at + 1] + third * TWO_OVER_PI[at];
        }
        carry(digits);
        return digits;
    }

    private static void carry(long[] digits) {
        for (int i = digits.length - 1; i > 0; i--) {
            digits[i - 1] += digits[i] >> DIGIT_BITS;
            digits[i] &= DIGIT_MASK;
        }
    }

    /** Clears the bits that weigh a half or more, and returns how many halves they made, modulo 8. */
    private static int takeHalves(long[] digits, int scale) {
        long taken = 0;
        for (int i = 0, kept = -1 - scale; i == 0 || kept < DIGIT_BITS; i++, kept += DIGIT_BITS) {
            taken += kept >= 0 ? digits[i] >> kept : digits[i] << -kept;
            digits[i] &= kept >= 0 ? (1L << kept) - 1 : 0;
        }
        return (int) taken & 7;
    }

    private static double toRadians(int function, boolean isNegative, int turns, double sign, long[] digits, int scale) {
        double[] terms = new double[digits.length];
        double weight = sign * Math.scalb(1.0, scale);
        double[] values = new double[digits.length];
        for (int i = 0; i < digits.length; i++, weight *= 0x1p-24) {
            values[i] = digits[i] * weight;
            for (int k = 0; k <= i && k < HALF_PI.length; k++) terms[i] += HALF_PI[k] * values[i - k];
        }
        double head = 0;
        for (int i = terms.length - 1; i >= 0; i--) head += terms[i];
        double tail = -head;
        for (double term : terms) tail += term;
        return Trigonometry.evaluate(function, isNegative, turns, head, tail);
    }
}
