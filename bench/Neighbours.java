import dexheap.isolate.Isolate;
import dexheap.isolate.IsolatePool;
import dexheap.isolate.ReceivePort;
import dexheap.isolate.SendPort;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** The guest of bench/isolates.ts. Each part alternates its two cases, and prints the figure of each. */
public final class Neighbours {
    private static final long FRAME_NANOS = 1_000_000_000L / 60;
    private static final int ROUNDS = 3;

    private static Scene scene;

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]);
        if (args[0].equals("frames")) frames(count);
        else if (args[0].equals("work")) work(count);
        else messages(count);
    }

    /** The p99 of a paced frame's time in ms, alone and beside an isolate that collects; and its collections. */
    private static void frames(int count) throws Exception {
        scene = new Scene(50);
        draw(3000);
        double[] alone = new double[ROUNDS * count];
        double[] beside = new double[ROUNDS * count];
        int collections = 0;
        for (int round = 0; round < ROUNDS; round++) {
            drawPaced(alone, round * count, count);
            ReceivePort news = new ReceivePort(1_000_000);
            SendPort parent = news.sendPort();
            Isolate collector = Isolate.spawn(() -> {
                scene = new Scene(50);
                for (Runtime.getRuntime().gc(); ; Runtime.getRuntime().gc()) parent.send(null);
            });
            for (int i = 0; i < 10; i++) news.receive();
            drawPaced(beside, round * count, count);
            collector.kill();
            collector.join();
            news.sendPort().send("end");
            while (news.receive() == null) collections++;
        }
        System.out.println(p99(alone) + " " + p99(beside) + " " + collections);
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

    /** From when each frame was due until it was drawn. */
    private static void drawPaced(double[] millis, int first, int count) {
        for (int i = 0; i < count; i++) {
            long due = (System.nanoTime() / FRAME_NANOS + 1) * FRAME_NANOS;
            while (System.nanoTime() < due) LockSupport.parkNanos(due - System.nanoTime());
            scene.drawFrame();
            millis[first + i] = (System.nanoTime() - due) / 1e6;
        }
    }

    private static double p99(double[] values) {
        Arrays.sort(values);
        return values[values.length * 99 / 100];
    }
}
