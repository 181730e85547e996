import java.util.concurrent.locks.LockSupport;

/** Takes LIVE-MEGABYTES FRAMES HERTZ, and sleeps until each refresh. At 0 Hz one frame follows another at once. */
public final class Looped {
    public static void main(String[] args) {
        FrameLog log = new FrameLog(args);
        int hertz = Integer.parseInt(args[2]);
        long intervalNanos = hertz == 0 ? 1 : 1_000_000_000L / hertz;
        while (!log.isFull()) {
            long dueNanos = FrameLog.nextRefreshNanos(intervalNanos);
            while (System.nanoTime() < dueNanos) LockSupport.parkNanos(dueNanos - System.nanoTime());
            log.drawFrame(dueNanos);
        }
        log.print();
    }
}
