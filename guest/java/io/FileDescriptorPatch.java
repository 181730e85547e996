package java.io;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Posix;

@Patch(FileDescriptor.class)
final class FileDescriptorPatch {
    @Alias private int fd;

    @Replace
    private static void initIDs() {}

    /** Files are in memory, so there is nothing to wait for. */
    @Replace
    public void sync() throws SyncFailedException {
        if (fd < 0) throw new SyncFailedException("sync failed");
    }

    /** Only Windows has handles. */
    @Replace
    private static long getHandle(int fd) {
        return -1;
    }

    @Replace
    private static boolean getAppend(int fd) {
        return false;
    }

    @Replace
    private void close0() {
        int closing = fd;
        fd = -1;
        if (closing >= 0) Posix.close(closing);
    }
}
