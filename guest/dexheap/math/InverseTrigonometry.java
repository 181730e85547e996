package dexheap.math;

import static dexheap.math.Doubles.magnitude;
import static dexheap.math.Doubles.withoutLowerHalf;

/** The inverses of sine, cosine and tangent, bit for bit as StrictMath specifies them. */
public final class InverseTrigonometry {
    private static final double PI_TAIL = 1.2246467991473531772e-16;

    private InverseTrigonometry() {}

    /** Beyond a half, both use asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2)). */
    public static double asin(double x) {
        double size = Math.abs(x);
        if (size < 0.5) return size < 0x1p-27 ? x : x + x * asinExcess(x * x);
        double square = (1 - size) * 0.5;
        double root = Math.sqrt(square);
        double excess = asinExcess(square);
        if (magnitude(x) >= 0x3fef3333) return Math.copySign(Math.PI / 2 - (2 * (root + root * excess) - PI_TAIL / 2), x);
        double head = withoutLowerHalf(root);
        double tail = (square - head * head) / (root + head);
        return Math.copySign(Math.PI / 4 - (2 * root * excess - (PI_TAIL / 2 - 2 * tail) - (Math.PI / 4 - 2 * head)), x);
    }

    public static double acos(double x) {
        if (Math.abs(x) < 0.5) return Math.PI / 2 - (x - (PI_TAIL / 2 - x * asinExcess(x * x)));
        if (x == 1) return 0;
        double square = (1 - Math.abs(x)) * 0.5;
        double root = Math.sqrt(square);
        if (x < 0) return Math.PI - 2 * (root + (asinExcess(square) * root - PI_TAIL / 2));
        double head = withoutLowerHalf(root);
        return 2 * (head + (asinExcess(square) * root + (square - head * head) / (root + head)));
    }

    /** asin(x) / x - 1, from the square of x. */
    private static double asinExcess(double square) {
        double numerator = square * (1.66666666666666657415e-01 + square * (-3.25565818622400915405e-01
                + square * (2.01212532134862925881e-01 + square * (-4.00555345006794114027e-02
                + square * (7.91534994289814532176e-04 + square * 3.47933107596021167570e-05)))));
        return numerator / (1 + square * (-2.40339491173441421878e+00 + square * (2.02094576023350569471e+00
                + square * (-6.88283971605453293030e-01 + square * 7.70381505559019352791e-02))));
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
}
