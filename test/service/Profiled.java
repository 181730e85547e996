import java.util.ArrayList;
import java.util.List;

public class Profiled {
    static final class Node {
        long a, b, c;
    }

    static final List<byte[]> kept = new ArrayList<>();
    static Object sink;

    static Node node() {
        return new Node(); // node
    }

    static void allocate() {
        for (int i = 0; i < 1_200_000; i++) {
            sink = node(); // calls node
            if (i % 3 == 0) sink = new int[21]; // ints
            if (i % 128 == 0) kept.add(new byte[4084]); // kept
        }
    }

    static int churn(int state, int rounds) {
        for (int i = 0; i < rounds; i++) state = state * 31 + (state >>> 7 ^ i); // churn
        return state;
    }

    static int heavy(int state) {
        return churn(state, 150);
    }

    static int light(int state) {
        return churn(state, 50);
    }

    static int compute() {
        int state = 1;
        for (int i = 0; i < 2_000_000; i++) state = light(heavy(state));
        return state;
    }

    public static void main(String[] args) throws Exception {
        for (String step : args) {
            switch (step) {
                case "allocate" -> allocate();
                case "compute" -> compute();
                case "sleep" -> Thread.sleep(200);
                case "say" -> System.out.println("ready");
                case "rest" -> Thread.sleep(Long.MAX_VALUE);
                case "read" -> System.in.read();
                case "exit" -> System.exit(3);
                case "spin" -> { for (;;) compute(); }
                default -> throw new IllegalStateException(step);
            }
        }
    }
}
