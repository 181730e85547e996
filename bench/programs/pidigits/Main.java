import java.math.BigInteger;

/** Gibbons' spigot for the digits of pi: BigInteger multiplication and division. SIZE is the number of digits. */
public class Main {
    /** The map from x to (scale * x + offset) / divisor. */
    record Transform(BigInteger scale, BigInteger offset, BigInteger divisor) {
        int floorAt(int x) { return times(scale, x).add(offset).divide(divisor).intValue(); }

        Transform withTerm(int k) {
            return new Transform(times(scale, k), times(scale.shiftLeft(1).add(offset), 2 * k + 1), times(divisor, 2 * k + 1));
        }

        Transform withoutDigit(int digit) {
            return new Transform(times(scale, 10), times(offset.subtract(times(divisor, digit)), 10), divisor);
        }
    }

    static BigInteger times(BigInteger value, int factor) { return value.multiply(BigInteger.valueOf(factor)); }

    static long run(int size) {
        Transform state = new Transform(BigInteger.ONE, BigInteger.ZERO, BigInteger.ONE);
        StringBuilder digits = new StringBuilder();
        for (int k = 1; digits.length() < size; ) {
            int digit = state.floorAt(3);
            if (digit == state.floorAt(4)) {
                digits.append(digit);
                state = state.withoutDigit(digit);
            } else state = state.withTerm(k++);
        }
        if (digits.indexOf("3141592653") != 0) throw new AssertionError(digits);
        return digits.toString().hashCode();
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
