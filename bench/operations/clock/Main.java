/** Reads both clocks. SIZE is the number of times. */
public class Main {
    public static void main(String[] args) throws Exception {
        long start = System.nanoTime();
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                if (System.nanoTime() >= start && System.currentTimeMillis() > 0) sum++;
            }
            return sum;
        });
    }
}
