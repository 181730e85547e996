package dexheap.vm;

import java.util.Objects;

/**
 * Blocking, waking and the life of a thread. No thread switch happens on entry to a method of this package, so
 * nothing can come between a test of the interrupt flag or the permit and the native that blocks.
 */
public final class Threads {
    // The values of Thread.threadStatus that the library tells apart.
    private static final int RUNNING = 0x5;
    private static final int TERMINATED = 0x2;

    // These match src/runtime/layout.ts.
    private static final int LOCK_WORD = 4;
    private static final int STATE_AND_OWNER = 0xffffc;
    private static final int INFLATED = 0b1000;
    private static final int OWNER_SHIFT = 4;

    static final double FOREVER = Double.POSITIVE_INFINITY;
    private static final double NANOS_PER_MILLI = 1e6;
    private static final int REPORT_BYTES = 256 * 1024;

    private Threads() {}

    private static ThreadAccess access(Thread thread) {
        return Raw.cast(thread);
    }

    /** A thread that inherits nothing, so that it can be made before any thread exists. */
    static Thread createBare(ThreadGroup group, String name, boolean daemon) {
        return Raw.cast(new ThreadAccess(group, name, daemon));
    }

    /** Makes {@code thread} the Thread object of the VM thread that is running. */
    static void adopt(Thread thread) {
        access(thread).eetop = bindCurrent(thread);
        access(thread).threadStatus = RUNNING;
    }

    public static void start(Thread thread, long stackBytes) {
        ThreadAccess started = access(thread);
        started.eetop = spawn(thread, stackBytes, started.daemon);
        started.threadStatus = RUNNING;
    }

    /** The heap may still be full, and that is when the user most needs the report. */
    static void reportUncaught(Thread thread, Throwable uncaught) {
        boolean hasHandler = !(thread.getUncaughtExceptionHandler() instanceof ThreadGroup)
                || Thread.getDefaultUncaughtExceptionHandler() != null;
        if (!hasHandler || thread == Vm.mainThread) noteUncaught(uncaught);
        addOverdraft(REPORT_BYTES);
        try {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, uncaught);
        } catch (Throwable ignored) {
            // As Thread.UncaughtExceptionHandler specifies.
        }
        addOverdraft(-REPORT_BYTES);
    }

    private static native void noteUncaught(Throwable uncaught);

    /** Whatever fails here, even for want of memory, those who join the thread must be released. */
    static void finish(Thread thread) {
        try {
            access(thread).exit();
        } catch (Throwable ignored) {
            // There is nobody left to tell.
        }
        synchronized (thread) {
            access(thread).eetop = 0;
            access(thread).threadStatus = TERMINATED;
            thread.notifyAll();
        }
    }

    /** Object.wait. */
    public static void await(Object monitor, long millis, int nanos) throws InterruptedException {
        if (millis < 0 || nanos < 0 || nanos > 999_999) {
            throw new IllegalArgumentException("timeout arguments out of range: ms=" + millis + " ns=" + nanos);
        }
        if (!holds(monitor)) throw new IllegalMonitorStateException("object not locked by thread before wait()");
        throwIfInterrupted();
        // A thread that was notified must return normally, or the notification would be lost.
        if (!awaitNotification(monitor, millis == 0 && nanos == 0 ? FOREVER : millis + nanos / NANOS_PER_MILLI)) {
            throwIfInterrupted();
        }
    }

    /** Object.notify and notifyAll. Nobody waits on a monitor that still fits its lock word. */
    public static void signal(Object monitor, boolean all) {
        if (!isThinAndOurs(monitor)) notifyWaiters(monitor, all);
    }

    private static boolean isThinAndOurs(Object monitor) {
        int id = idOf(Raw.currentThread());
        return id != 0 && (Raw.getInt(monitor, LOCK_WORD) & STATE_AND_OWNER) == id << OWNER_SHIFT;
    }

    /** Returns false if an interrupt ended the wait. */
    private static boolean awaitNotification(Object monitor, double millis) {
        ThreadAccess current = access(Raw.currentThread());
        current.wokenByInterrupt = false;
        waitOn(monitor, millis);
        return !current.wokenByInterrupt;
    }

    public static void sleep(long millis) throws InterruptedException {
        if (millis < 0) throw new IllegalArgumentException("millis < 0: " + millis);
        throwIfInterrupted();
        if (millis == 0) Thread.yield();
        else block(millis);
        throwIfInterrupted();
    }

    /** {@code time} is a deadline in epoch milliseconds or a wait in nanoseconds, of which 0 means no limit. */
    public static void park(boolean isDeadline, long time) {
        double millis = isDeadline
                ? (double) time - System.currentTimeMillis()
                : time == 0 ? FOREVER : time / NANOS_PER_MILLI;
        ThreadAccess current = access(Raw.currentThread());
        if (!current.hasPermit && !current.interrupted && millis > 0) {
            current.isParked = true;
            block(millis);
            current.isParked = false;
        }
        current.hasPermit = false;
    }

    public static void unpark(Thread thread) {
        if (thread == null) return;
        ThreadAccess target = access(thread);
        target.hasPermit = true;
        if (target.isParked) {
            target.isParked = false;
            wake((int) target.eetop);
        }
    }

    /** Ends a park, sleep or wait, unless the thread has already seen the interrupt and cleared it. */
    public static void deliverInterrupt(Thread thread) {
        ThreadAccess target = access(thread);
        if (target.interrupted && target.eetop != 0 && wake((int) target.eetop)) target.wokenByInterrupt = true;
    }

    private static void throwIfInterrupted() throws InterruptedException {
        ThreadAccess current = access(Raw.currentThread());
        if (!current.interrupted) return;
        current.interrupted = false;
        throw new InterruptedException();
    }

    public static boolean holdsLock(Object monitor) {
        if (isThinAndOurs(Objects.requireNonNull(monitor))) return true;
        return (Raw.getInt(monitor, LOCK_WORD) & INFLATED) != 0 && holds(monitor);
    }

    public static Thread.State stateOf(Thread thread) {
        Thread.State[] states = Thread.State.values();
        int status = access(thread).threadStatus;
        if (status == RUNNING) return states[stateOrdinal((int) access(thread).eetop)];
        return status == TERMINATED ? Thread.State.TERMINATED : Thread.State.NEW;
    }

    /** The VM's id of a thread, or 0 unless it is alive. */
    static int idOf(Thread thread) {
        return (int) access(thread).eetop;
    }

    public static Thread[] all() {
        ThreadGroup root = Raw.currentThread().getThreadGroup();
        while (root.getParent() != null) root = root.getParent();
        for (int room = root.activeCount() + 1; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) return Raw.cast(ArrayMemory.resized(threads, count));
        }
    }

    /** Blocks until the current thread is the last that is no daemon. */
    static native void awaitUserThreads();

    private static native void addOverdraft(int bytes);

    private static native int bindCurrent(Thread thread);

    private static native int spawn(Thread thread, double stackBytes, boolean daemon);

    /** Until {@link #wake} or the timeout. */
    static native void block(double millis);

    /** Returns whether the thread was in {@link #block} or waiting for a notification. */
    private static native boolean wake(int id);

    static native void waitOn(Object monitor, double millis);

    private static native void notifyWaiters(Object monitor, boolean all);

    private static native boolean holds(Object monitor);

    private static native int stateOrdinal(int id);
}
