import java.util.Random;
import java.util.function.DoubleBinaryOperator;

/** StrictMath gives the specified bits for special values, near multiples of pi/2, and at every magnitude. */
public class StrictMathBits {
    static final double[] SPECIAL = {
        0, -0.0, 1, -1, 0.5, 1.5, -2.5, 22, 1e9, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, 6381956970095103.0 * 0x1p797,
    };

    static double sample(Random random) {
        double signed = random.nextDouble() * 2 - 1;
        switch (random.nextInt(7)) {
            case 0: return Double.longBitsToDouble(random.nextLong());
            case 1: return signed;
            case 2: return signed * 800;
            case 3: return SPECIAL[random.nextInt(SPECIAL.length)];
            case 4: return random.nextInt(1 << random.nextInt(24)) * Math.PI / 2 + Math.scalb(signed, -random.nextInt(60));
            case 5: return 1 + Math.scalb(signed, -random.nextInt(50));
            default: return Math.scalb(signed, random.nextInt(140) - 70);
        }
    }

    static void check(String name, DoubleBinaryOperator function) {
        Random random = new Random(name.hashCode());
        long digest = 0;
        for (int i = 0; i < 5000; i++) {
            digest = digest * 31 + Double.doubleToLongBits(function.applyAsDouble(sample(random), sample(random)));
        }
        System.out.println(name + " " + Long.toHexString(digest));
    }

    public static void main(String[] args) {
        check("sin", (x, y) -> StrictMath.sin(x));
        check("cos", (x, y) -> StrictMath.cos(x));
        check("tan", (x, y) -> StrictMath.tan(x));
        check("asin", (x, y) -> StrictMath.asin(x));
        check("acos", (x, y) -> StrictMath.acos(x));
        check("atan", (x, y) -> StrictMath.atan(x));
        check("sinh", (x, y) -> StrictMath.sinh(x));
        check("cosh", (x, y) -> StrictMath.cosh(x));
        check("tanh", (x, y) -> StrictMath.tanh(x));
        check("exp", (x, y) -> StrictMath.exp(x));
        check("expm1", (x, y) -> StrictMath.expm1(x));
        check("log", (x, y) -> StrictMath.log(x));
        check("log10", (x, y) -> StrictMath.log10(x));
        check("log1p", (x, y) -> StrictMath.log1p(x));
        check("sqrt", (x, y) -> StrictMath.sqrt(x));
        check("cbrt", (x, y) -> StrictMath.cbrt(x));
        check("atan2", StrictMath::atan2);
        check("pow", StrictMath::pow);
        check("hypot", StrictMath::hypot);
        check("fma", (x, y) -> Math.fma(x, y, x - y));
        check("fma, cancelling", (x, y) -> Math.fma(x, y, -x * y));
        check("float fma", (x, y) -> Math.fma((float) x, (float) y, (float) (1 / y)));
        check("remainder", StrictMath::IEEEremainder);
    }
}
