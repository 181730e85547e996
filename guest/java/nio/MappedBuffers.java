package java.nio;

import dexheap.io.Descriptors;
import dexheap.io.Errno;
import dexheap.io.Posix;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.channels.FileChannel.MapMode;
import jdk.internal.misc.Unsafe;

/** Memory-mapped files. As on Android, their memory is outside the Java heap. */
public final class MappedBuffers {
    private MappedBuffers() {}

    public static MappedByteBuffer map(FileDescriptor file, MapMode mode, long position, int size) throws IOException {
        long address = allocate(size);
        int fd = Descriptors.numberOf(file);
        int handle = Posix.map(fd, position, address, size, mode == MapMode.READ_WRITE);
        // A private mapping starts as a copy and then goes its own way.
        boolean attached = handle >= 0 && mode != MapMode.PRIVATE;
        if (handle >= 0 && !attached) Posix.unmap(handle);
        Runnable release = () -> {
            if (attached) Posix.unmap(handle);
            Unsafe.getUnsafe().freeMemory(address);
        };
        if (handle < 0) release.run();
        Errno.check("mmap", handle);
        return mode == MapMode.READ_ONLY
                ? new DirectByteBufferR(size, address, file, release, false, null)
                : new DirectByteBuffer(size, address, file, release, false, null);
    }

    private static long allocate(int size) throws IOException {
        for (boolean collected = false; ; collected = true) {
            try {
                return Unsafe.getUnsafe().allocateMemory(Math.max(size, 1));
            } catch (OutOfMemoryError e) {
                if (collected) throw new IOException("Map failed", e);
                // Only the collector can tell which mappings are no longer used.
                System.gc();
                System.runFinalization();
            }
        }
    }
}
