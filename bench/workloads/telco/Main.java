import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;

/** Bills telephone calls in decimal arithmetic, and formats each line. SIZE is the number of calls. */
public class Main {
    static final BigDecimal LOCAL = new BigDecimal("0.0013"), DISTANT = new BigDecimal("0.00894");
    static final BigDecimal BASE_TAX = new BigDecimal("0.0675"), DISTANCE_TAX = new BigDecimal("0.0341");

    public static void main(String[] args) {
        Iterations.time(args, size -> {
            Random random = new Random(1);
            BigDecimal sum = BigDecimal.ZERO;
            long hash = 0;
            for (int i = 0; i < size; i++) {
                BigDecimal seconds = new BigDecimal(Integer.toString(1 + random.nextInt(3000)));
                boolean isDistant = seconds.intValue() % 2 == 1;
                BigDecimal price = seconds.multiply(isDistant ? DISTANT : LOCAL).setScale(2, RoundingMode.HALF_EVEN);
                BigDecimal total = price.add(price.multiply(BASE_TAX).setScale(2, RoundingMode.DOWN));
                if (isDistant) total = total.add(price.multiply(DISTANCE_TAX).setScale(2, RoundingMode.DOWN));
                sum = sum.add(total);
                String line = i % 4 == 0 ? String.format("%6d %8s %s", i, seconds, total) : total.toPlainString();
                hash = hash * 31 + line.hashCode();
            }
            return hash + sum.unscaledValue().longValue();
        });
    }
}
