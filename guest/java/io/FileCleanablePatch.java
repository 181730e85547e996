package java.io;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Posix;

@Patch(FileCleanable.class)
final class FileCleanablePatch {
    @Replace
    private static void cleanupClose0(int fd, long handle) {
        Posix.close(fd);
    }
}
