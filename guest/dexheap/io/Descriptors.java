package dexheap.io;

import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Objects;
import jdk.internal.access.SharedSecrets;

/** The operations that the streams of java.io share, with java.io's conventions for ends and errors. */
public final class Descriptors {
    private Descriptors() {}

    public static int numberOf(FileDescriptor descriptor) {
        return SharedSecrets.getJavaIOFileDescriptorAccess().get(descriptor);
    }

    private static int openNumberOf(FileDescriptor descriptor) throws IOException {
        int fd = numberOf(descriptor);
        if (fd < 0) throw new IOException("Stream Closed");
        return fd;
    }

    public static void open(FileDescriptor descriptor, String path, int flags) throws FileNotFoundException {
        int fd = Posix.open(path, flags, Posix.FILE_MODE);
        if (fd < 0) throw Errno.openFailure(path, fd);
        adopt(descriptor, fd, flags);
    }

    public static void adopt(FileDescriptor descriptor, int fd, int flags) {
        SharedSecrets.getJavaIOFileDescriptorAccess().set(descriptor, fd);
        SharedSecrets.getJavaIOFileDescriptorAccess().setAppend(descriptor, (flags & Posix.APPEND) != 0);
    }

    public static int read(FileDescriptor descriptor) throws IOException {
        byte[] one = new byte[1];
        return read(descriptor, one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    public static int read(FileDescriptor descriptor, byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        if (length == 0) return 0;
        int count = (int) Errno.check("read", Posix.read(openNumberOf(descriptor), into, offset, length, Posix.CURRENT));
        return count == 0 ? -1 : count;
    }

    public static void write(FileDescriptor descriptor, int value) throws IOException {
        write(descriptor, new byte[] {(byte) value}, 0, 1);
    }

    public static void write(FileDescriptor descriptor, byte[] from, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, from.length);
        if (length == 0) return;
        Errno.check("write", Posix.write(openNumberOf(descriptor), from, offset, length, Posix.CURRENT));
    }

    public static long seek(FileDescriptor descriptor, long position) throws IOException {
        return Errno.check("lseek", Posix.seek(openNumberOf(descriptor), position));
    }

    public static Stat stat(FileDescriptor descriptor) throws IOException {
        return new Stat(openNumberOf(descriptor));
    }

    /** Sets the size, and pulls the position back if it would lie past the end. */
    public static void resize(FileDescriptor descriptor, long size) throws IOException {
        Errno.check("ftruncate", Posix.truncate(openNumberOf(descriptor), size));
        if (seek(descriptor, Posix.CURRENT) > size) seek(descriptor, size);
    }
}
