package android.os;

import java.util.concurrent.TimeUnit;

/** The device never sleeps, so its clocks since boot are all the monotonic one. */
public final class SystemClock {
    private SystemClock() {}

    public static long elapsedRealtimeNanos() {
        return System.nanoTime();
    }

    public static long uptimeNanos() {
        return System.nanoTime();
    }

    public static long elapsedRealtime() {
        return uptimeMillis();
    }

    public static long uptimeMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** Sleeps through interrupts, and leaves the thread interrupted if there was one. */
    public static void sleep(long millis) {
        boolean interrupted = false;
        long start = uptimeMillis();
        for (long left = millis; left > 0; left = millis - (uptimeMillis() - start)) {
            try {
                Thread.sleep(left);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }
}
