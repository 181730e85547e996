package java.lang;

import dexheap.build.Alias;
import dexheap.build.Delete;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Backtrace;
import dexheap.vm.Raw;

/** {@code backtrace} holds the frames of a {@link Backtrace}, until someone asks for their elements. */
@Patch(Throwable.class)
class ThrowablePatch {
    @Alias private static StackTraceElement[] UNASSIGNED_STACK;
    @Alias private transient Object backtrace;
    @Alias private StackTraceElement[] stackTrace;

    @Delete private transient int depth;

    @Delete
    private native Throwable fillInStackTrace(int unused);

    /** A null {@code stackTrace} means that it is not writable. */
    @Replace
    public Throwable fillInStackTrace() {
        if (stackTrace != null) {
            backtrace = Backtrace.captureFor(Raw.cast(this));
            stackTrace = UNASSIGNED_STACK;
        }
        return Raw.cast(this);
    }

    @Replace
    private synchronized StackTraceElement[] getOurStackTrace() {
        if (backtrace != null && (stackTrace == null || stackTrace == UNASSIGNED_STACK)) {
            stackTrace = new Backtrace((int[]) backtrace).elements();
            backtrace = null;
        }
        return stackTrace == null ? UNASSIGNED_STACK : stackTrace;
    }
}
