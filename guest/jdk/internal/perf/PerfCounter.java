package jdk.internal.perf;

/** HotSpot's monitoring counters. Nothing can attach to read them here, so they record nothing. */
public final class PerfCounter {
    private static final PerfCounter SINK = new PerfCounter();

    private PerfCounter() {}

    public static PerfCounter newPerfCounter(String name) {
        return SINK;
    }

    public static PerfCounter getFindClasses() {
        return SINK;
    }

    public static PerfCounter getFindClassTime() {
        return SINK;
    }

    public static PerfCounter getReadClassBytesTime() {
        return SINK;
    }

    public static PerfCounter getParentDelegationTime() {
        return SINK;
    }

    public static PerfCounter getZipFileCount() {
        return SINK;
    }

    public static PerfCounter getZipFileOpenTime() {
        return SINK;
    }

    public void add(long amount) {}

    public void increment() {}

    public void addTime(long nanos) {}

    public void addElapsedTimeFrom(long startNanos) {}
}
