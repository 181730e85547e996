package java.io;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Descriptors;
import dexheap.io.Posix;

@Patch(RandomAccessFile.class)
final class RandomAccessFilePatch {
    @Alias private FileDescriptor fd;
    @Alias private static int O_RDWR;
    @Alias private static int O_TEMPORARY;

    @Replace
    private static void initIDs() {}

    @Replace
    private void open0(String name, int mode) throws FileNotFoundException {
        Descriptors.open(fd, name, (mode & O_RDWR) == 0 ? Posix.READ : Posix.READ | Posix.WRITE | Posix.CREATE);
        if ((mode & O_TEMPORARY) != 0) Posix.remove(name);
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
    private void write0(int value) throws IOException {
        Descriptors.write(fd, value);
    }

    @Replace
    private void writeBytes(byte[] from, int offset, int length) throws IOException {
        Descriptors.write(fd, from, offset, length);
    }

    @Replace
    public long getFilePointer() throws IOException {
        return Descriptors.seek(fd, Posix.CURRENT);
    }

    @Replace
    private void seek0(long position) throws IOException {
        Descriptors.seek(fd, position);
    }

    @Replace
    public long length() throws IOException {
        return Descriptors.stat(fd).size();
    }

    @Replace
    public void setLength(long length) throws IOException {
        Descriptors.resize(fd, length);
    }
}
