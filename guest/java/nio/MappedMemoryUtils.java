package java.nio;

import java.io.FileDescriptor;

/** A mapping is always in memory and in step with its file, so there is nothing to load or force. */
final class MappedMemoryUtils {
    private MappedMemoryUtils() {}

    static boolean isLoaded(long address, boolean isSync, long size) {
        return true;
    }

    static void load(long address, boolean isSync, long size) {}

    static void unload(long address, boolean isSync, long size) {}

    static void force(FileDescriptor file, long address, boolean isSync, long index, long length) {}
}
