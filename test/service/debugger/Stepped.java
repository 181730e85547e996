import java.util.List;
import java.util.function.IntUnaryOperator;

public class Stepped {
    int total;

    static class Late {
        static int base = Integer.parseInt("7");
    }

    Stepped(int start) {
        total = start;
    }

    synchronized int add(int amount) {
        if (amount < 0) {
            return total;
        }
        int before = total;
        total += amount;
        return before;
    }

    /** Too many variables for the low registers, so the converter moves parameters. */
    static double wide(long a, double b, int c, long d, String e, float f, int[] g) {
        long h = a + d, i = h * 2, j = i - c, k = j + h;
        double l = b * f, m = l + k;
        char n = e.charAt(0);
        boolean o = n > 'a';
        byte p = (byte) (c * -30);
        short q = (short) (p * 100);
        for (int r = 0; r < 2; r++) {
            c += g[r] + g.length;
            e = e + c;
        }
        return o ? m + q : m - q;
    }

    static int reuse(int choice) {
        int result;
        if (choice > 0) {
            String text = "x" + choice;
            result = text.length();
        } else {
            long big = 1L << 40;
            result = (int) (big >> 38);
        }
        {
            Object nothing = null;
            int zero = 0;
            result += nothing == null ? zero : 1;
        }
        return result;
    }

    static int risky(int[] values, int index) {
        int found = -1;
        try {
            found = values[index];
        } catch (ArrayIndexOutOfBoundsException outside) {
            found = -2;
        } finally {
            index = 99;
        }
        return found;
    }

    static int factorial(int n) {
        if (n <= 1) return 1;
        int rest = factorial(n - 1);
        return n * rest;
    }

    static void begin(int seed) {
        Stepped counter = new Stepped(seed);
        for (int amount : new int[] {2, -1}) {
            counter.add(amount);
        }
        counter = new Stepped(reuse(1) + reuse(0));
        double mixed = wide(1, 2.5, 3, 4, "q", 1.5f, new int[] {5, 6});
        int safe = risky(new int[] {8}, 0) + risky(new int[0], 0);
        IntUnaryOperator shift = value -> {
            int shifted = value + safe;
            return shifted;
        };
        int applied = shift.applyAsInt(Late.base);
        List.of("only").forEach(word -> {
            int length = word.length();
        });
        int product = factorial(3);
        end();
    }

    static void end() {}

    public static void main(String[] args) {
        long unused = 1L << 33;
        begin(4);
    }
}
