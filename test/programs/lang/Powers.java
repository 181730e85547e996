import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;

/** Math.pow: exact where it can be, within the specified error elsewhere, and StrictMath's at the edges. */
public class Powers {
    public static void main(String[] args) {
        int inexact = 0, far = 0, edges = 0;
        for (int base = 2; base < 60; base++) {
            int exponent = 0;
            for (long power = 1; power < 1L << 53; power *= base) if (Math.pow(base, exponent++) != power) inexact++;
        }
        for (int exponent = -1074; exponent < 1024; exponent++) if (Math.pow(2, exponent) != Math.scalb(1.0, exponent)) inexact++;

        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            double x = 0.5 + 2 * random.nextDouble();
            int y = random.nextInt(1200) - 600;
            double result = Math.pow(x, y);
            double error = new BigDecimal(x).pow(y, MathContext.DECIMAL128).subtract(new BigDecimal(result)).doubleValue();
            if (Math.abs(error) > 0.6 * Math.ulp(result)) far++;
        }
        for (int i = 0; i < 5000; i++) {
            double x = Double.longBitsToDouble(random.nextLong() >>> 1), y = 4 * random.nextDouble() - 2;
            if (Math.abs(Math.pow(x, y) - StrictMath.pow(x, y)) > Math.ulp(StrictMath.pow(x, y))) far++;
        }

        double infinity = Double.POSITIVE_INFINITY;
        double[] special = {0, -0.0, 1, -1, 2, -2, 3, 1e300, -1e300, infinity, -infinity, Double.NaN};
        for (double x : special) {
            for (double y : special) {
                if (Math.abs(x) != 1e300 && Double.compare(Math.pow(x, y), StrictMath.pow(x, y)) != 0) edges++;
            }
        }
        System.out.println(inexact + " inexact, " + far + " too far, " + edges + " wrong at the edges");
    }
}
