import java.util.ArrayList;
import java.util.List;

public class Debuggee {
    static volatile boolean isDone;
    static int counter;

    static final class Point {
        int x;
        long y;

        Point(int x, long y) {
            this.x = x;
            this.y = y;
        }

        @Override
        public String toString() {
            return "(" + x + ", " + y + ")";
        }
    }

    static int mix(int value) {
        int doubled = value * 2; // mix
        return doubled + 1; // mixed
    }

    static long spin(int seed) {
        int unused = seed * 7;
        double half = seed / 2.0;
        Point scratch = new Point(seed, 5);
        long sum = 0;
        for (int i = 0; !isDone; i++) {
            sum += mix(i); // hot
            if (i == 20_000_000) System.out.println("spinning"); // after
        }
        return sum;
    }

    static void outer() {
        for (int round = 0; round < 300_000; round++) middle(round, false);
        middle(6, true);
    }

    static void middle(int seed, boolean isLong) {
        long dead = seed + 100L;
        isDone = isLong ^ true;
        spin(seed); // spin
    }

    static void fill() {
        List<byte[]> blocks = new ArrayList<>();
        try {
            while (true) blocks.add(new byte[100]); // fill
        } catch (OutOfMemoryError error) { // catch
            blocks = null; // caught
            System.out.println("survived");
        }
    }

    static final RuntimeException[] FAILURES = {new IllegalArgumentException(), new UnsupportedOperationException()};

    static void fail(int round) {
        int twice = 2 * round;
        throw FAILURES[round / 200_000]; // fail
    }

    static void retry() {
        int caught = 0;
        for (int round = 0; round <= 200_000; round++) {
            try {
                fail(round);
            } catch (RuntimeException failure) {
                caught++;
            }
        }
        System.out.println("caught " + caught);
    }

    static String greet(String name, int times) {
        return name.repeat(times);
    }

    static void edit() {
        String text = null;
        int count = 0;
        int[] numbers = {1, 2, 3};
        Point point = new Point(3, 4);
        System.gc(); // edit
        counter++; // count
        System.out.println("edited " + text + " " + count + " " + numbers[1] + " " + point + " " + counter);
    }

    static void work() throws InterruptedException {
        Object lock = new Object();
        Thread worker = new Thread(() -> {
            synchronized (lock) { // contend
                counter = 1;
            }
        }, "worker");
        synchronized (lock) {
            worker.start();
            while (worker.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            counter = 2; // blocked
        }
        worker.join();
    }

    public static void main(String[] args) throws Exception {
        for (String step : args) {
            switch (step) {
                case "hot" -> outer();
                case "fill" -> fill();
                case "edit" -> edit();
                case "retry" -> retry();
                case "work" -> work();
                default -> throw new IllegalStateException(step); // throw
            }
        }
        System.out.println("end");
    }
}
