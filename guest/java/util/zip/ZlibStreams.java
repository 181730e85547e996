package java.util.zip;

import dexheap.build.Patch;
import dexheap.build.Replace;

/** zlib's streams live outside the heap, in limited number, so only a collection can make room for more. */
final class ZlibStreams {
    private static final int ATTEMPTS = 4;

    private ZlibStreams() {}

    static long open(boolean deflating, int level, int strategy, boolean raw) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int handle = tryOpen(deflating, level, strategy, raw);
            if (handle != 0) return handle;
            System.gc();
            System.runFinalization();
            Thread.yield();
        }
        throw new OutOfMemoryError("Too many Inflaters and Deflaters are open; call end() on each");
    }

    /** Answers 0 if too many are open. */
    private static native int tryOpen(boolean deflating, int level, int strategy, boolean raw);
}

@Patch(Inflater.class)
final class InflaterPatch {
    @Replace
    private static void initIDs() {}

    @Replace
    private static long init(boolean raw) {
        return ZlibStreams.open(false, 0, 0, raw);
    }
}

@Patch(Deflater.class)
final class DeflaterPatch {
    @Replace
    private static long init(int level, int strategy, boolean raw) {
        return ZlibStreams.open(true, level, strategy, raw);
    }
}
