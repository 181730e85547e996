package java.io;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Descriptors;
import dexheap.io.Errno;
import dexheap.io.Posix;
import dexheap.io.Stat;

@Patch(FileInputStream.class)
final class FileInputStreamPatch {
    @Alias private FileDescriptor fd;

    @Replace
    private static void initIDs() {}

    @Replace
    private void open0(String name) throws FileNotFoundException {
        Descriptors.open(fd, name, Posix.READ);
    }

    @Replace
    private int read0() throws IOException {
        return Descriptors.read(fd);
    }

    @Replace
    private int readBytes(byte[] into, int offset, int length) throws IOException {
        return Descriptors.read(fd, into, offset, length);
    }

    @Replace
    private long length0() throws IOException {
        return Descriptors.stat(fd).size();
    }

    @Replace
    private long position0() throws IOException {
        return Descriptors.stat(fd).isRegularFile() ? Descriptors.seek(fd, Posix.CURRENT) : 0;
    }

    @Replace
    private long skip0(long count) throws IOException {
        if (!Descriptors.stat(fd).isRegularFile()) {
            return count <= 0 ? 0 : Math.max(0, readBytes(new byte[8192], 0, (int) Math.min(count, 8192)));
        }
        long target = position0() + count;
        if (target < 0) Errno.check("lseek", -Errno.EINVAL);
        Descriptors.seek(fd, target);
        return count;
    }

    @Replace
    private int available0() throws IOException {
        Stat stat = Descriptors.stat(fd);
        return (int) Math.max(0, Math.min(stat.size() - position0(), Integer.MAX_VALUE));
    }
}
