package dexheap.math;

/** The two halves of a double. The algorithms that StrictMath prescribes choose their cases by the upper one. */
final class Doubles {
    private Doubles() {}

    /** The exponent and first 20 fraction bits, without the sign. */
    static int magnitude(double x) {
        return (int) (Double.doubleToRawLongBits(x) >>> 32) & Integer.MAX_VALUE;
    }

    static double ofUpperHalf(int upper) {
        return Double.longBitsToDouble((long) upper << 32);
    }

    static double withoutLowerHalf(double x) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(x) & 0xffffffff00000000L);
    }
}
