package java.lang;

import dalvik.system.VMStack;
import dexheap.build.Alias;
import dexheap.build.Delete;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Backtrace;
import dexheap.vm.Raw;
import dexheap.vm.Threads;

/** {@code eetop} holds the VM's id of the thread while it is alive. */
@Patch(Thread.class)
class ThreadPatch {
    @Alias private volatile String name;
    @Alias private int priority;
    @Alias private boolean daemon;
    @Alias private ThreadGroup group;
    @Alias private long stackSize;
    @Alias private long tid;
    @Alias private Object blockerLock;

    private boolean hasPermit;
    private boolean isParked;
    private boolean wokenByInterrupt;

    private ThreadPatch(ThreadGroup group, String name, boolean daemon) {
        this.name = name;
        this.priority = Thread.NORM_PRIORITY;
        this.daemon = daemon;
        this.group = group;
        this.tid = nextThreadID();
        this.blockerLock = new Object();
        group.addUnstarted();
    }

    @Alias
    private static native long nextThreadID();

    @Replace
    private static void registerNatives() {}

    @Replace
    public static Thread currentThread() {
        return Raw.currentThread();
    }

    /** A spinning thread waits for one that cannot run until it gives way. */
    @Replace
    public static void onSpinWait() {
        Thread.yield();
    }

    @Replace
    public static void sleep(long millis) throws InterruptedException {
        Threads.sleep(millis);
    }

    @Replace
    private void start0() {
        Threads.start(Raw.cast(this), stackSize);
    }

    @Replace
    private void interrupt0() {
        Threads.deliverInterrupt(Raw.cast(this));
    }

    @Replace
    public static boolean holdsLock(Object monitor) {
        return Threads.holdsLock(monitor);
    }

    @Replace
    public Thread.State getState() {
        return Threads.stateOf(Raw.cast(this));
    }

    @Replace
    private static Thread[] getThreads() {
        return Threads.all();
    }

    /** Android's has VMStack's frame on top, and code that finds its caller by index counts on that. */
    @Replace
    public StackTraceElement[] getStackTrace() {
        StackTraceElement[] trace = VMStack.getThreadStackTrace(Raw.cast(this));
        return trace == null ? new StackTraceElement[0] : trace;
    }

    @Replace
    private static StackTraceElement[][] dumpThreads(Thread[] threads) {
        StackTraceElement[][] traces = new StackTraceElement[threads.length][];
        for (int i = 0; i < threads.length; i++) traces[i] = Backtrace.of(threads[i]).elements();
        return traces;
    }

    // Android refuses these three.

    @Replace
    public final void stop() {
        throw new UnsupportedOperationException();
    }

    @Replace
    public final void suspend() {
        throw new UnsupportedOperationException();
    }

    @Replace
    public final void resume() {
        throw new UnsupportedOperationException();
    }

    @Delete
    private native void stop0(Object death);

    @Delete
    private native void suspend0();

    @Delete
    private native void resume0();

    // The scheduler takes turns in order, and keeps neither names nor a copy of the interrupt flag.

    @Replace
    private void setPriority0(int priority) {}

    @Replace
    private void setNativeName(String name) {}

    @Replace
    private static void clearInterruptEvent() {}
}
