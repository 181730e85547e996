package jdk.internal.misc;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Backtrace;

@Patch(VM.class)
final class VMPatch {
    @Replace
    private static void initialize() {}

    @Replace
    public static void initializeOSEnvironment() {}

    @Replace
    public static boolean isSetUID() {
        return false;
    }

    @Replace
    public static long maxDirectMemory() {
        return Runtime.getRuntime().maxMemory();
    }

    /** Nanoseconds from the given epoch second to now, or -1 if that is more than 2^32 seconds away. */
    @Replace
    public static long getNanoTimeAdjustment(long epochSecond) {
        long millis = System.currentTimeMillis();
        long seconds = Math.floorDiv(millis, 1000) - epochSecond;
        if (seconds >= 1L << 32 || seconds <= -(1L << 32)) return -1;
        return seconds * 1_000_000_000 + Math.floorMod(millis, 1000) * 1_000_000L;
    }

    @Replace
    private static ClassLoader latestUserDefinedLoader0() {
        Backtrace trace = Backtrace.ofCurrentThread();
        for (int i = 0; i < trace.size(); i++) {
            ClassLoader loader = trace.classAt(i).getClassLoader();
            if (loader != null) return loader;
        }
        return null;
    }
}

@Patch(java.util.concurrent.atomic.AtomicLong.class)
final class AtomicLongPatch {
    @Replace
    private static boolean VMSupportsCS8() {
        return true;
    }
}
