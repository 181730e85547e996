package java.io;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Descriptors;
import dexheap.io.Posix;

@Patch(FileOutputStream.class)
final class FileOutputStreamPatch {
    @Alias private FileDescriptor fd;

    @Replace
    private static void initIDs() {}

    @Replace
    private void open0(String name, boolean append) throws FileNotFoundException {
        Descriptors.open(fd, name, Posix.WRITE | Posix.CREATE | (append ? Posix.APPEND : Posix.TRUNCATE));
    }

    @Replace
    private void write(int value, boolean append) throws IOException {
        Descriptors.write(fd, value);
    }

    @Replace
    private void writeBytes(byte[] from, int offset, int length, boolean append) throws IOException {
        Descriptors.write(fd, from, offset, length);
    }
}
