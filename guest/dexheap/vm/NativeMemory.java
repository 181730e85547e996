package dexheap.vm;

import dexheap.io.PinnedBytes;
import java.util.HashMap;
import java.util.Map;

/** Unsafe's malloc: pinned arrays, kept alive until freed. Unlike Android's native memory, they count as heap. */
public final class NativeMemory {
    private static final int ALIGNMENT = 8;
    private static final Map<Long, byte[]> BLOCKS = new HashMap<>();

    private NativeMemory() {}

    /** Answers 0 if there is no room. */
    public static synchronized long allocate(long bytes) {
        if (bytes > Integer.MAX_VALUE - ALIGNMENT) return 0;
        byte[] block = PinnedBytes.allocate((int) bytes + ALIGNMENT - 1);
        long address = PinnedBytes.addressOf(block) + ALIGNMENT - 1 & -ALIGNMENT;
        BLOCKS.put(address, block);
        return address;
    }

    public static synchronized long reallocate(long address, long bytes) {
        long keptBytes = Math.min(bytes, BLOCKS.get(address).length - (ALIGNMENT - 1));
        long moved = allocate(bytes);
        if (moved == 0) return 0;
        Raw.copy(null, (int) address, null, (int) moved, (int) keptBytes);
        free(address);
        return moved;
    }

    public static synchronized void free(long address) {
        BLOCKS.remove(address);
    }
}
