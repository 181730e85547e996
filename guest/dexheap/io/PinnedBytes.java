package dexheap.io;

/** Byte arrays that count on the heap like any other but never move, so that they have an address. */
public final class PinnedBytes {
    private PinnedBytes() {}

    public static native byte[] allocate(int length);

    /** The address of the first element of an array from {@link #allocate}. */
    public static native long addressOf(byte[] pinned);
}
