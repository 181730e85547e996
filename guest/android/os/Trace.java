package android.os;

import dexheap.android.Frames;

/** Tracing is on while the run's timeline is being recorded. */
public final class Trace {
    private static final int MAX_SECTION_NAME_LENGTH = 127;
    private static final boolean IS_ENABLED = Frames.isRecording();

    private Trace() {}

    public static boolean isEnabled() {
        return IS_ENABLED;
    }

    public static void beginSection(String name) {
        if (!IS_ENABLED) return;
        if (name.length() > MAX_SECTION_NAME_LENGTH) throw new IllegalArgumentException("sectionName is too long");
        Frames.beginSection(name);
    }

    public static void endSection() {
        if (IS_ENABLED) Frames.endSection();
    }

    public static void beginAsyncSection(String name, int cookie) {
        if (IS_ENABLED) Frames.markAsyncSection(shortened(name), cookie, true);
    }

    public static void endAsyncSection(String name, int cookie) {
        if (IS_ENABLED) Frames.markAsyncSection(shortened(name), cookie, false);
    }

    public static void setCounter(String name, long value) {
        if (IS_ENABLED) Frames.setCounter(shortened(name), value);
    }

    /** The timeline is outside the guest's heap, so its entries must be small. */
    private static String shortened(String name) {
        return name.substring(0, Math.min(name.length(), MAX_SECTION_NAME_LENGTH));
    }
}
