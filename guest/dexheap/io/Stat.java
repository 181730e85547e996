package dexheap.io;

import java.io.IOException;

/** What the file system knows about one file. */
public final class Stat {
    private static final int TYPE_MASK = 0170000;
    private static final int DIRECTORY = 0040000;
    private static final int REGULAR = 0100000;
    private static final int SYMBOLIC_LINK = 0120000;

    /** Mode, inode, size, and the times of modification, access and creation. */
    private final long[] fields = new long[6];
    /** Negative if there is no such file, and then every other answer is 0 or false. */
    public final int result;

    public Stat(String path, boolean followLinks) {
        result = Posix.stat(path, followLinks, fields);
    }

    public Stat(int fd) throws IOException {
        result = (int) Errno.check("fstat", Posix.statDescriptor(fd, fields));
    }

    public boolean exists() {
        return result >= 0;
    }

    public boolean isDirectory() {
        return (fields[0] & TYPE_MASK) == DIRECTORY;
    }

    public boolean isRegularFile() {
        return (fields[0] & TYPE_MASK) == REGULAR;
    }

    public boolean isSymbolicLink() {
        return (fields[0] & TYPE_MASK) == SYMBOLIC_LINK;
    }

    public int permissions() {
        return (int) fields[0] & 0777;
    }

    public long inode() {
        return fields[1];
    }

    public long size() {
        return fields[2];
    }

    public long modifiedMillis() {
        return fields[3];
    }

    public long accessedMillis() {
        return fields[4];
    }

    public long createdMillis() {
        return fields[5];
    }
}
