package dexheap.math;

import static dexheap.math.Doubles.magnitude;
import static dexheap.math.Logarithms.LN2_HEAD;
import static dexheap.math.Logarithms.LN2_TAIL;

/** expm1 and the hyperbolic functions, bit for bit as StrictMath specifies them. */
public final class Exponentials {
    // As magnitudes.
    private static final int HALF_LN2 = 0x3fd62e43;
    private static final int ONE_AND_A_HALF_LN2 = 0x3ff0a2b2;
    private static final int FIFTY_SIX_LN2 = 0x4043687a;
    private static final int LARGEST_EXPONENT = 0x40862e42;

    private Exponentials() {}

    /** Writes x as twos * log(2) + rest. */
    public static double expm1(double x) {
        int size = magnitude(x);
        if (!(Math.abs(x) >= 0x1p-54)) return x;
        if (x > 7.09782712893383973096e+02) return Double.POSITIVE_INFINITY;
        if (x < 0 && size >= FIFTY_SIX_LN2) return -1;
        int twos = size < HALF_LN2 ? 0
                : size < ONE_AND_A_HALF_LN2 ? (x < 0 ? -1 : 1)
                : (int) (1.44269504088896338700e+00 * x + (x < 0 ? -0.5 : 0.5));
        double head = x - twos * LN2_HEAD;
        double rest = head - twos * LN2_TAIL;
        double rounding = head - rest - twos * LN2_TAIL;

        double halfSquare = rest * (0.5 * rest);
        double series = 1 + halfSquare * (-3.33333333333331316428e-02 + halfSquare * (1.58730158725481460165e-03
                + halfSquare * (-7.93650757867487942473e-05
                + halfSquare * (4.00821782732936239552e-06 + halfSquare * -2.01099218183624371326e-07))));
        double t = 3 - series * (0.5 * rest);
        double correction = halfSquare * ((series - t) / (6 - rest * t));
        // The exponential of the rest is 1 + rest - shortfall.
        double shortfall = rest * (correction - rounding) - rounding - halfSquare;
        if (twos == 0) return rest - shortfall;
        if (twos == -1) return 0.5 * (rest - shortfall) - 0.5;
        if (twos == 1) return rest < -0.25 ? -2 * (shortfall - (rest + 0.5)) : 1 + 2 * (rest - shortfall);
        if (twos < 0 || twos > 56) return scaled(1 - (shortfall - rest), twos) - 1;
        double unit = scaled(1, -twos);
        return scaled(twos < 20 ? 1 - unit - (shortfall - rest) : rest - (shortfall + unit) + 1, twos);
    }

    private static double scaled(double x, int twos) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(x) + ((long) twos << 52));
    }

    public static double sinh(double x) {
        double size = Math.abs(x);
        if (!(size >= 0x1p-28)) return x;
        if (size >= 22) return Math.copySign(cosh(x), x);
        double grown = expm1(size);
        double twice = size < 1 ? 2 * grown - grown * grown / (grown + 1) : grown + grown / (grown + 1);
        return Math.copySign(0.5 * twice, x);
    }

    public static double cosh(double x) {
        double size = Math.abs(x);
        if (magnitude(x) < HALF_LN2) {
            double grown = expm1(size);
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
        double grown = expm1(size >= 1 ? 2 * size : -2 * size);
        return Math.copySign(size >= 1 ? 1 - 2 / (grown + 2) : -grown / (grown + 2), x);
    }
}
