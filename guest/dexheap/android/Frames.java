package dexheap.android;

/** What Choreographer, Looper and Trace tell the VM. src/android/frame-natives.ts has the other half. */
public final class Frames {
    private Frames() {}

    public static native long intervalNanos();

    /** The current thread starts a frame, this long after the refresh that it was meant for. */
    public static native void begin(double lateNanos);

    public static native void end();

    /** Lends the collector up to this long, although other threads may have work. */
    public static native void offerIdleTime(double millis);

    public static native boolean isRecording();

    public static native void beginSection(String name);

    public static native void endSection();

    public static native void markAsyncSection(String name, int cookie, boolean begins);

    public static native void setCounter(String name, double value);
}
