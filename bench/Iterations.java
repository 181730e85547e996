import java.util.function.IntToLongFunction;

/** Runs a benchmark that takes `SIZE ITERATIONS`: times go to stderr, and the checksum to stdout. */
final class Iterations {
    static void time(String[] args, IntToLongFunction benchmark) {
        int size = Integer.parseInt(args[0]), iterations = Integer.parseInt(args[1]);
        long checksum = 0;
        for (int i = 1; i <= iterations; i++) {
            long start = System.nanoTime();
            long result = benchmark.applyAsLong(size);
            System.err.println("iteration " + i + ": " + (System.nanoTime() - start) / 1000000 + " ms");
            if (i > 1 && result != checksum) throw new AssertionError("iteration " + i + " gave " + result + ", not " + checksum);
            checksum = result;
        }
        System.out.println("checksum " + checksum);
    }
}
