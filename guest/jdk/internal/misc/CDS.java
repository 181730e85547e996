package jdk.internal.misc;

/** HotSpot's class-data sharing. The boot image does that job here, so nothing is ever archived. */
public final class CDS {
    private CDS() {}

    public static boolean isDumpingArchive() {
        return false;
    }

    public static boolean isSharingEnabled() {
        return false;
    }

    public static void initializeFromArchive(Class<?> type) {}

    /** Seeds the iteration order of Set.of and Map.of, which must not vary: the image holds such tables. */
    public static long getRandomSeedForDumping() {
        return 0x5eed_0000_0001L;
    }
}
