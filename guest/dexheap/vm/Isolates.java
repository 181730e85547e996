package dexheap.vm;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.isolate.SendPort;
import dexheap.isolate.TransferableBytes;

/**
 * The VM's side of {@code dexheap.isolate}. A native that takes {@code millis} may wait that long, or less, and then
 * reports no success; it does not wait if the thread has been interrupted.
 */
public final class Isolates {
    /** What {@link #take} answers instead of a ticket. */
    public static final int NOTHING = 0;
    public static final int CLOSED = -1;

    private Isolates() {}

    /** The main thread of an isolate that a guest has spawned. */
    static void main() {
        Vm.main("dexheap.isolate.Entry", new String[0]);
    }

    /** Among isolates that take turns, a thread of the first, whose turn is that of all the others. */
    static void runOthersForEver() {
        while (true) runOthers();
    }

    /** Among isolates that take turns, a thread of each of the others, whose turn ends that of its isolate. */
    static void giveWayForEver() {
        while (true) giveWay();
    }

    /** Frames are addresses, which must become names before they leave. */
    static void resolveTraces(Object[] throwables) {
        for (Object each : throwables) {
            ThrowableAccess throwable = Raw.cast(each);
            throwable.getOurStackTrace();
            throwable.backtrace = null;
        }
    }

    private static native void runOthers();

    private static native void giveWay();

    public static native String ownId();

    /** Answers the new isolate's id. {@code observer} gets its exit, as a list. */
    public static native String spawn(Runnable task, String name, double heapLimitBytes, SendPort observer);

    public static native void kill(String id);

    /** The ticket of this isolate's task. */
    public static native int takeTask();

    public static native void noteReturn();

    /** Ends this isolate. */
    public static native void fail(boolean isOutOfMemory, String error, String stackTrace);

    public static native double open();

    public static native void close(double port);

    /** Moves the next message out of its mailbox, and answers a ticket for it, which must be discarded. */
    public static native int take(double port, double millis);

    public static native boolean isPlain(int ticket);

    /** The message or, if it is plain, its nodes. */
    public static native Object unpack(int ticket);

    /** Passes the message on unopened, whether or not there is room. */
    public static native void forward(int ticket, SendPort to);

    public static native void discard(int ticket);

    /** Whether the port's isolate has this one's classes. If not, {@link #send} takes nodes. */
    public static native boolean isKin(SendPort to);

    public static native boolean send(Object message, SendPort to, double millis);

    public static native boolean admitsBytes(int length);

    public static native TransferableBytes copyOut(byte[] bytes, int offset, int length);

    public static native boolean hasBytes(TransferableBytes wrapper);

    /** Empties the wrapper, into the array unless that is null. False if it was empty. */
    public static native boolean moveBytes(TransferableBytes wrapper, byte[] into);
}

@Patch(Throwable.class)
final class ThrowableAccess {
    @Alias Object backtrace;

    @Alias
    native StackTraceElement[] getOurStackTrace();
}
