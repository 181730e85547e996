import dexheap.isolate.Isolate;
import dexheap.isolate.IsolatePool;
import dexheap.isolate.ReceivePort;
import dexheap.isolate.SendPort;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** The guest of bench/isolates.ts. Each part alternates its cases, and prints the figure of each. */
public final class Neighbours {
    private static final long FRAME_NANOS = 1_000_000_000L / 60;
    private static final int ROUNDS = 3;
    private static final int FRAME_ROUNDS = 4;
    private static final long WARM_UP_NANOS = 500_000_000;

    private static Scene scene;

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]);
        if (args[0].equals("frames")) frames(count);
        else if (args[0].equals("work")) work(count);
        else messages(count);
    }

    /** The controls take a processor, or that and the cache, and never collect. */
    private enum Neighbour { NONE, SPINS, READS_MEMORY, COLLECTS }

    /** A line for each neighbour: its name, then the p50 and p99 in ms of frames, of waking and of drawing. */
    private static void frames(int count) throws Exception {
        scene = new Scene(50);
        draw(3000);
        Neighbour[] neighbours = Neighbour.values();
        double[][][] millis = new double[neighbours.length][3][FRAME_ROUNDS * count];
        for (int round = 0; round < FRAME_ROUNDS; round++) {
            for (Neighbour neighbour : neighbours) {
                ReceivePort news = new ReceivePort();
                SendPort parent = news.sendPort();
                Isolate isolate = Isolate.spawn(() -> live(neighbour, parent));
                news.receive();
                drawPaced(millis[neighbour.ordinal()], round * count, count);
                isolate.kill();
                isolate.join();
            }
        }
        for (Neighbour neighbour : neighbours) {
            StringBuilder line = new StringBuilder(neighbour.name());
            for (double[] values : millis[neighbour.ordinal()]) {
                Arrays.sort(values);
                line.append(' ').append(values[values.length / 2]).append(' ').append(values[values.length * 99 / 100]);
            }
            System.out.println(line);
        }
    }

    /** Tells the parent once it has warmed up, so that its compilers are not what is measured. */
    private static void live(Neighbour neighbour, SendPort parent) {
        if (neighbour == Neighbour.COLLECTS) scene = new Scene(50);
        long[] words = new long[neighbour == Neighbour.READS_MEMORY ? (50 << 20) / 8 : 1024];
        Arrays.fill(words, 1);
        for (long end = System.nanoTime() + WARM_UP_NANOS; System.nanoTime() < end; ) act(neighbour, words);
        parent.send(null);
        while (true) act(neighbour, words);
    }

    private static void act(Neighbour neighbour, long[] words) {
        if (neighbour == Neighbour.NONE) LockSupport.parkNanos(WARM_UP_NANOS);
        else if (neighbour == Neighbour.COLLECTS) Runtime.getRuntime().gc();
        else for (int i = 0; i < words.length; i += 8) words[0] += words[i];
    }

    /** Frames a second of one isolate, and of two together. */
    private static void work(int count) throws Exception {
        try (IsolatePool pool = new IsolatePool(2)) {
            secondsFor(pool, 2, 2 * count);
            double one = Double.MAX_VALUE;
            double two = Double.MAX_VALUE;
            for (int round = 0; round < ROUNDS; round++) {
                one = Math.min(one, secondsFor(pool, 1, count));
                two = Math.min(two, secondsFor(pool, 2, count));
            }
            System.out.println(count / one + " " + 2 * count / two);
        }
    }

    /** Microseconds for a small message to go and come back, and ms for a list of a million boxes to. */
    private static void messages(int count) throws Exception {
        ReceivePort replies = new ReceivePort();
        SendPort parent = replies.sendPort();
        Isolate.spawn(() -> {
            ReceivePort requests = new ReceivePort();
            try {
                for (Object message = requests.sendPort(); ; message = requests.receive()) parent.send(message);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        SendPort echo = replies.receive();
        List<Integer> boxes = new ArrayList<>();
        for (int i = 0; i < 1_000_000; i++) boxes.add(i);
        double small = Double.MAX_VALUE;
        double large = Double.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            small = Math.min(small, secondsFor(echo, replies, List.of("ping", round), count));
            large = Math.min(large, secondsFor(echo, replies, boxes, 1));
        }
        System.out.println(1e6 * small / count + " " + 1e3 * large);
    }

    private static double secondsFor(SendPort echo, ReceivePort replies, Object message, int count) throws Exception {
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            echo.send(message);
            replies.receive();
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static double secondsFor(IsolatePool pool, int jobs, int frames) throws Exception {
        long start = System.nanoTime();
        List<Future<?>> futures = new ArrayList<>();
        for (int i = 0; i < jobs; i++) futures.add(pool.submit(() -> draw(frames)));
        for (Future<?> future : futures) future.get();
        return (System.nanoTime() - start) / 1e9;
    }

    private static Object draw(int frames) {
        if (scene == null) scene = new Scene(10);
        for (int i = 0; i < frames; i++) scene.drawFrame();
        return scene.checksum;
    }

    /** Records the time from when each frame was due until it was drawn, and the two parts of that. */
    private static void drawPaced(double[][] millis, int first, int count) {
        for (int i = first; i < first + count; i++) {
            long due = (System.nanoTime() / FRAME_NANOS + 1) * FRAME_NANOS;
            while (System.nanoTime() < due) LockSupport.parkNanos(due - System.nanoTime());
            long woken = System.nanoTime();
            scene.drawFrame();
            long drawn = System.nanoTime();
            millis[0][i] = (drawn - due) / 1e6;
            millis[1][i] = (woken - due) / 1e6;
            millis[2][i] = (drawn - woken) / 1e6;
        }
    }
}
