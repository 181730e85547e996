package java.nio;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.PinnedBytes;
import jdk.internal.access.foreign.MemorySegmentProxy;

/** As on Android, a direct buffer's memory is a pinned array on the Java heap, and counts against its limit. */
@Patch(DirectByteBuffer.class)
final class DirectByteBufferPatch {
    /** Room to start the buffer at a multiple of 8. */
    private static final int ALIGNMENT_SLACK = 7;

    @Alias
    DirectByteBufferPatch(long address, int capacity, Object owner, MemorySegmentProxy segment) {}

    @Replace
    DirectByteBufferPatch(int capacity) {
        this(capacity, storageFor(capacity));
    }

    private DirectByteBufferPatch(int capacity, byte[] storage) {
        this((PinnedBytes.addressOf(storage) + ALIGNMENT_SLACK) & ~ALIGNMENT_SLACK, capacity, storage, null);
    }

    private static byte[] storageFor(int capacity) {
        if (capacity < 0) throw Buffer.createCapacityException(capacity);
        return PinnedBytes.allocate((int) Math.min((long) capacity + ALIGNMENT_SLACK, Integer.MAX_VALUE));
    }
}
