package dexheap.math;

import static dexheap.math.Doubles.magnitude;
import static dexheap.math.Doubles.withoutLowerHalf;

/**
 * Sine, cosine and tangent, bit for bit as StrictMath specifies them, which fixes every coefficient and the order
 * of every operation. An angle is reduced to a count of quarter turns and a rest, held as head + tail.
 */
public final class Trigonometry {
    static final int SINE = 0;
    static final int COSINE = 1;
    static final int TANGENT = 2;

    private static final int EIGHTH_TURN = 0x3fe921fb;
    private static final int QUARTER_TURN = 0x3ff921fb;
    private static final int THREE_EIGHTHS_TURN = 0x4002d97c;
    /** 2^19 quarter turns: up to here, a count times a 33-bit piece of pi/2 is exact. */
    private static final int PIECEWISE_LIMIT = 0x413921fb;

    // Successive 33-bit pieces of pi/2, and what remains after each.
    private static final double PIECE_1 = 1.57079632673412561417e+00;
    private static final double AFTER_1 = 6.07710050650619224932e-11;
    private static final double PIECE_2 = 6.07710050630396597660e-11;
    private static final double AFTER_2 = 2.02226624879595063154e-21;
    private static final double PIECE_3 = 2.02226624871116645580e-21;
    private static final double AFTER_3 = 8.47842766036889956997e-32;

    private Trigonometry() {}

    public static double sin(double x) {
        return magnitude(x) <= EIGHTH_TURN ? smallSine(x) : reduce(SINE, x);
    }

    public static double cos(double x) {
        return magnitude(x) <= EIGHTH_TURN ? cosineOfRest(x, 0) : reduce(COSINE, x);
    }

    public static double tan(double x) {
        return magnitude(x) <= EIGHTH_TURN ? tangentOfRest(x, 0, false) : reduce(TANGENT, x);
    }

    private static double reduce(int function, double x) {
        int size = magnitude(x);
        if (size > PIECEWISE_LIMIT) return Double.isFinite(x) ? HugeAngles.reduce(function, x) : Double.NaN;
        double angle = Math.abs(x);
        int turns = size < THREE_EIGHTHS_TURN ? 1 : (int) (angle * 6.36619772367581382433e-01 + 0.5);
        double rest = angle - turns * PIECE_1;
        double excess = turns * AFTER_1;
        if (size == QUARTER_TURN) {
            rest -= PIECE_2;
            excess = AFTER_2;
        } else if ((turns >= 32 || size == magnitude(turns * (Math.PI / 2))) && bitsLost(size, rest - excess) > 16) {
            double before = rest;
            rest -= turns * PIECE_2;
            excess = turns * AFTER_2 - (before - rest - turns * PIECE_2);
            if (bitsLost(size, rest - excess) > 49) {
                before = rest;
                rest -= turns * PIECE_3;
                excess = turns * AFTER_3 - (before - rest - turns * PIECE_3);
            }
        }
        double head = rest - excess;
        return evaluate(function, x < 0, turns, head, rest - head - excess);
    }

    private static int bitsLost(int size, double rest) {
        return (size >> 20) - (magnitude(rest) >> 20);
    }

    /** The turns and the rest are those of the angle's absolute value. */
    static double evaluate(int function, boolean isNegative, int turns, double head, double tail) {
        if (function == TANGENT) {
            double tangent = tangentOfRest(head, tail, (turns & 1) != 0);
            return isNegative ? -tangent : tangent;
        }
        int quadrant = function == COSINE ? turns + 1 : isNegative ? turns + 2 : turns;
        double value = (quadrant & 1) == 0 ? sineOfRest(head, tail) : cosineOfRest(head, tail);
        return (quadrant & 2) == 0 ? value : -value;
    }

    private static final double SINE_CUBIC = -1.66666666666666324348e-01;

    private static double sineSeries(double square) {
        return 8.33333333332248946124e-03 + square * (-1.98412698298579493134e-04
                + square * (2.75573137070700676789e-06
                + square * (-2.50507602534068634195e-08 + square * 1.58969099521155010221e-10)));
    }

    private static double smallSine(double x) {
        if (Math.abs(x) < 0x1p-27) return x;
        double square = x * x;
        return x + square * x * (SINE_CUBIC + square * sineSeries(square));
    }

    private static double sineOfRest(double head, double tail) {
        if (Math.abs(head) < 0x1p-27) return head;
        double square = head * head;
        double cube = square * head;
        return head - (square * (0.5 * tail - cube * sineSeries(square)) - tail - cube * SINE_CUBIC);
    }

    private static double cosineOfRest(double head, double tail) {
        if (Math.abs(head) < 0x1p-27) return 1;
        double square = head * head;
        double series = square * (4.16666666666666019037e-02 + square * (-1.38888888888741095749e-03
                + square * (2.48015872894767294178e-05 + square * (-2.75573143513906633035e-07
                + square * (2.08757232129817482790e-09 + square * -1.13596475577881948265e-11)))));
        // Taking a short number from both 1 and square / 2 is exact, and leaves less to cancel.
        int size = magnitude(head);
        double shift = size < 0x3fd33333 ? 0 : size > 0x3fe90000 ? 0.28125 : Doubles.ofUpperHalf(size - (2 << 20));
        return 1 - shift - (0.5 * square - shift - (square * series - head * tail));
    }

    /** After an odd number of quarter turns, the tangent is -1 / tan(rest). */
    private static double tangentOfRest(double head, double tail, boolean isOdd) {
        if (Math.abs(head) < 0x1p-28) return isOdd ? negativeReciprocal(head, tail) : head;
        if (magnitude(head) < 0x3fe59428) {
            double beyond = tangentBeyond(head, tail);
            return isOdd ? negativeReciprocal(head, beyond) : head + beyond;
        }
        // Near an eighth of a turn, the series is in the distance from it.
        double sign = head < 0 ? -1 : 1;
        double distance = Math.PI / 4 - sign * head + (3.06161699786838301793e-17 - sign * tail);
        double beyond = tangentBeyond(distance, 0);
        double tangent = distance + beyond;
        double unit = isOdd ? -1 : 1;
        return sign * (unit - 2 * (distance - (tangent * tangent / (tangent + unit) - beyond)));
    }

    /** tan(head + tail) - head. */
    private static double tangentBeyond(double head, double tail) {
        double square = head * head;
        double fourth = square * square;
        double odd = 1.33333333333201242699e-01 + fourth * (2.18694882948595424599e-02
                + fourth * (3.59207910759131235356e-03 + fourth * (5.88041240820264096874e-04
                + fourth * (7.81794442939557092300e-05 + fourth * -1.85586374855275456654e-05))));
        double even = square * (5.39682539762260521377e-02 + fourth * (8.86323982359930005737e-03
                + fourth * (1.45620945432529025516e-03 + fourth * (2.46463134818469906812e-04
                + fourth * (7.14072491382608190305e-05 + fourth * 2.59073051863633712884e-05)))));
        double cube = square * head;
        return tail + square * (cube * (odd + even) + tail) + 3.33333333333334091986e-01 * cube;
    }

    /** -1 / (head + tail), with one step of refinement. */
    private static double negativeReciprocal(double head, double tail) {
        double sum = head + tail;
        double shortSum = withoutLowerHalf(sum);
        double estimate = -1 / sum;
        double shortEstimate = withoutLowerHalf(estimate);
        return shortEstimate + estimate * (1 + shortEstimate * shortSum + shortEstimate * (tail - (shortSum - head)));
    }
}
