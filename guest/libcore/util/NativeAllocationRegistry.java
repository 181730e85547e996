package libcore.util;

import dexheap.android.Memory;
import jdk.internal.ref.Cleaner;

/** Counts native memory until its owner is collected. No native code runs, so no free function is called. */
public class NativeAllocationRegistry {
    private final long bytes;

    public NativeAllocationRegistry(ClassLoader loader, long freeFunction, long bytes) {
        if (bytes < 0) throw new IllegalArgumentException("Invalid native allocation size: " + bytes);
        this.bytes = bytes;
    }

    public static NativeAllocationRegistry createMalloced(ClassLoader loader, long freeFunction, long bytes) {
        return new NativeAllocationRegistry(loader, freeFunction, bytes);
    }

    public static NativeAllocationRegistry createMalloced(ClassLoader loader, long freeFunction) {
        return new NativeAllocationRegistry(loader, freeFunction, 0);
    }

    public static NativeAllocationRegistry createNonmalloced(ClassLoader loader, long freeFunction, long bytes) {
        return new NativeAllocationRegistry(loader, freeFunction, bytes);
    }

    /** Running the result frees the memory at once. */
    public Runnable registerNativeAllocation(Object owner, long nativePointer) {
        if (owner == null) throw new IllegalArgumentException("referent is null");
        if (nativePointer == 0) throw new IllegalArgumentException("nativePtr is null");
        long size = bytes;
        Cleaner cleaner = Cleaner.create(owner, () -> Memory.freeNative(size));
        Memory.allocateNative(size);
        return cleaner::clean;
    }
}
