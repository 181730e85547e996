// flags: -Xmx16m
import java.lang.ref.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Queues, cleaners and finalizers make progress on their own, even while one finalizer is stuck. */
public class Reclaiming {
    static final AtomicInteger FINALIZED = new AtomicInteger();
    static final CountDownLatch STUCK = new CountDownLatch(1);

    static class Counted implements Cloneable {
        @Override
        protected void finalize() {
            FINALIZED.incrementAndGet();
            throw new IllegalStateException("ignored");
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static class Stuck {
        @Override
        protected void finalize() throws InterruptedException {
            STUCK.countDown();
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    static void abandonCounted() throws Exception {
        for (int i = 0; i < 50; i++) new Counted().copy();
    }

    static void abandonStuck() {
        new Stuck();
    }

    static Reference<Object> weakly(ReferenceQueue<Object> queue) {
        return new WeakReference<>(new Object(), queue);
    }

    static CountDownLatch cleanedLater() {
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        return cleaned;
    }

    static Object sink;

    public static void main(String[] args) throws Exception {
        abandonCounted();
        while (FINALIZED.get() < 100) {
            System.gc();
            System.runFinalization();
        }
        System.out.println(FINALIZED);

        abandonStuck();
        System.gc();
        STUCK.await();

        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> weak = weakly(queue);
        while (!weak.refersTo(null)) sink = new byte[1000];
        System.out.println(queue.remove() == weak);

        CountDownLatch cleaned = cleanedLater();
        System.gc();
        cleaned.await();
        System.out.println("cleaned");
    }
}
