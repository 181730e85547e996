import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Programs whose heaps grow in different ways. Arguments: the shape's name, and a size. */
public class Shapes {
    record Tree(Tree left, Tree right) {
        static Tree of(int nodes) {
            return nodes == 0 ? null : new Tree(of(nodes / 2), of((nodes - 1) / 2));
        }

        int size() {
            return 1 + (left == null ? 0 : left.size()) + (right == null ? 0 : right.size());
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Shapes.class.getDeclaredMethod(args[0], int.class).invoke(null, Integer.parseInt(args[1])));
    }

    /** Grows steadily, with the odd copy of its table. */
    static long map(int n) {
        Map<String, int[]> map = new HashMap<>();
        for (int i = 0; i < n; i++) map.put("key-" + i, new int[] {i, i});
        return map.size();
    }

    /** Peaks for an instant, while two copies exist. */
    static long builder(int n) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 4 * n; i++) text.append("line ").append(i).append('\n');
        return text.toString().length();
    }

    /** Much garbage that outlives the nursery. */
    static long trees(int n) {
        Tree kept = Tree.of(2 * n);
        long total = 0;
        for (int nodes = 16; nodes <= 2 * n; nodes *= 4) {
            for (int i = 0; i < 4 * n / nodes; i++) total += Tree.of(nodes).size();
        }
        return total + kept.size();
    }

    /** Holds next to nothing. */
    static long stream(int n) {
        long total = 0;
        for (int i = 0; i < 4 * n; i++) total += ("a," + i + ",b").split(",")[1].length();
        return total;
    }

    /** Stays at its peak, and replaces all that it holds again and again. */
    static long cache(int n) {
        Map<Integer, String> cache = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) {
                return size() > n / 2;
            }
        };
        for (int i = 0; i < 2 * n; i++) cache.put(i, "value " + i);
        return cache.size();
    }

    /** Large objects alone. */
    static long buffers(int n) {
        ArrayDeque<byte[]> window = new ArrayDeque<>();
        for (int i = 0; i < 60; i++) {
            window.add(new byte[8 * n + i % 7 * n]);
            if (window.size() > 8) window.remove();
        }
        return window.size();
    }

    /** Several peaks, of which a middle one is the highest. */
    static long phases(int n) {
        return IntStream.of(n / 4, n, n / 2).mapToLong(Shapes::sorted).sum();
    }

    static long sorted(int n) {
        TreeMap<String, Long> index = new TreeMap<>();
        for (long i = 0; i < n; i++) index.put(Long.toHexString(i * 0x9e3779b97f4a7c15L), i);
        return index.size();
    }

    /** Depends on the seed. */
    static long random(int n) {
        Random random = new Random();
        return IntStream.range(0, n)
                .mapToObj(i -> "x".repeat(random.nextInt(120)) + i)
                .collect(Collectors.groupingBy(String::length))
                .size();
    }

    /** Depends on the order of threads. */
    static long pipeline(int n) throws InterruptedException {
        BlockingQueue<int[]> queue = new ArrayBlockingQueue<>(n);
        List<String> kept = new ArrayList<>();
        Thread consumer = new Thread(() -> {
            try {
                for (int i = 0; i < n; i++) kept.add("item " + queue.take().length + i);
            } catch (InterruptedException unexpected) {
                throw new IllegalStateException(unexpected);
            }
        });
        consumer.setDaemon(true);
        consumer.start();
        for (int i = 0; i < n; i++) queue.put(new int[40]);
        consumer.join();
        return kept.size();
    }

    /** Most of what it holds can be given up. */
    static long soft(int n) {
        List<SoftReference<byte[]>> thumbnails = new ArrayList<>();
        List<long[]> rows = new ArrayList<>();
        for (int i = 0; i < n; i++) {
            rows.add(new long[8]);
            if (i % 100 == 0) thumbnails.add(new SoftReference<>(new byte[30_000]));
        }
        return rows.size() + thumbnails.size();
    }

    /** Sizes itself from its limit. */
    static long sizing(int n) {
        byte[] cache = new byte[(int) (Runtime.getRuntime().maxMemory() / 4)];
        return map(n / 4) + cache.length;
    }

    /** Looks at its limit, and then keeps n megabytes whatever that is. */
    static long curious(int n) {
        byte[][] kept = new byte[Runtime.getRuntime().maxMemory() > 0 ? n : 0][];
        for (int i = 0; i < n; i++) kept[i] = new byte[1 << 20];
        return kept.length;
    }

    /** Falls back on a smaller plan. */
    static long fallback(int n) {
        try {
            return new byte[200 << 20].length;
        } catch (OutOfMemoryError tooLarge) {
            return map(n / 4);
        }
    }

    /** Allocates its input size in kilobytes. */
    static long kilobytes(int n) {
        return new byte[n << 10].length;
    }

    static long broken(int n) {
        throw new IllegalStateException("no row " + n);
    }

    long lines(InputStream in) throws IOException {
        return new BufferedReader(new InputStreamReader(in)).lines().toList().size();
    }
}
