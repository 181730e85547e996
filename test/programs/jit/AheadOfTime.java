import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** What a compiler with no profile guesses wrong, each inside a loop that runs long enough to be optimised. */
public class AheadOfTime {
    static final List<String> events = new ArrayList<>();

    static class Late {
        static final int VALUE = note("Late");
    }

    /** Its initialiser runs hot code that uses the class, while another thread must wait to. */
    static class Slow {
        static int progress;

        static {
            Reader.THREAD.start();
            for (int i = 0; i < 300_000; i++) Helper.advance();
        }
    }

    static class Helper {
        static void advance() {
            Slow.progress++;
        }

        static int peek() {
            return Broken.count;
        }
    }

    static class Reader implements Runnable {
        static final Thread THREAD = new Thread(new Reader());
        static int seen;

        public void run() {
            seen = Slow.progress;
        }
    }

    static class Broken {
        static int count = 1;

        static {
            for (int i = 0; i < 1000; i++) count += Helper.peek() & 1;
            if (count > 0) throw new IllegalStateException();
        }
    }

    static int note(String event) {
        events.add(event);
        return events.size();
    }

    static int sumOfFirst(int[] values, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += values[i];
        return sum;
    }

    static int indexOfZero(int[] values) {
        for (int i = 0; i < Integer.MAX_VALUE; i++) if (values[i] == 0) return i;
        return -1;
    }

    static double mix(int a, long b, float c, Object d, double e, byte f, long g) {
        return a + b * 3 + c * 5 + d.hashCode() + e * 7 + f * 11 + g * 13;
    }

    static int depthOf(int depth) {
        return depthOf(depth + 1) + 1;
    }

    static long leaveLoops(int limit) {
        long sum = 0;
        outer:
        for (int i = 0; ; i++) {
            for (int j = 0; j < 1000; j++) {
                sum += i ^ j;
                if (j == i % 997) continue outer;
                if (sum > limit) return sum;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        IntUnaryOperator[] steps = {x -> x + 1, x -> x * 3, x -> x ^ 5, x -> x >> 1, x -> x - 7, x -> -x};
        int[] values = {3, 1, 4, 0};
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            if (i == 150_000) note("before");
            if (i > 150_000) sum += Late.VALUE;
            sum += steps[i % steps.length].applyAsInt(i) + indexOfZero(values);
            sum += sumOfFirst(i % 1000 == 0 ? null : values, i % 1000 == 0 ? 0 : 4);
            sum += (long) mix(i, sum & 0xff, 0.5f, "d", 0.25, (byte) i, 1L << 33);
            try {
                if (i % 5000 == 0) sum += sumOfFirst(values, 5) + Integer.parseInt("x");
            } catch (ArrayIndexOutOfBoundsException e) {
                sum ^= i;
            }
        }
        System.out.println(sum + " " + events + " " + leaveLoops(300_000_000));

        System.out.println(Slow.progress);
        Reader.THREAD.join();
        System.out.println("the other thread saw " + Reader.seen);

        for (int i = 0; i < 3; i++) {
            try {
                System.out.println(Helper.peek());
            } catch (LinkageError e) {
                System.out.println(e.getClass().getName());
            }
        }
        try {
            depthOf(0);
        } catch (StackOverflowError e) {
            System.out.println(e.getStackTrace()[0].getMethodName());
        }
    }
}
