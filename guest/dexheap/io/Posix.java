package dexheap.io;

/**
 * The system calls of the in-memory file system, which lives with its descriptor table outside the
 * guest's reach. A negative result is an {@link Errno}, negated.
 */
public final class Posix {
    public static final int READ = 1;
    public static final int WRITE = 2;
    public static final int CREATE = 4;
    public static final int EXCLUSIVE = 8;
    public static final int TRUNCATE = 16;
    public static final int APPEND = 32;
    public static final int NO_FOLLOW = 64;
    /** A channel may be opened on a directory, which is how databases flush one. A stream may not. */
    public static final int OR_DIRECTORY = 128;

    public static final int MAY_READ = 4;
    public static final int MAY_WRITE = 2;
    public static final int MAY_EXECUTE = 1;

    /** Android starts apps with the umask 077. */
    public static final int FILE_MODE = 0600;
    public static final int DIRECTORY_MODE = 0700;

    /** As a position: use the descriptor's own, and advance it. */
    public static final long CURRENT = -1;
    /** As a time: leave it as it is. */
    public static final long UNCHANGED = Long.MIN_VALUE;

    private Posix() {}

    public static native int open(String path, int flags, int mode);

    public static native int close(int fd);

    /** Returns 0 at the end of the file. */
    public static native int read(int fd, byte[] into, int offset, int length, long position);

    /** Writes all the bytes or none. */
    public static native int write(int fd, byte[] from, int offset, int length, long position);

    /** Moves to the position, unless it is {@link #CURRENT}, and returns where the descriptor now stands. */
    public static native long seek(int fd, long position);

    public static native int truncate(int fd, long size);

    static native int stat(String path, boolean followLinks, long[] into);

    static native int statDescriptor(int fd, long[] into);

    public static native int access(String path, int permissions);

    public static native int chmod(String path, int mode);

    public static native int setTimes(String path, boolean followLinks, long modifiedMillis, long accessedMillis);

    public static native int makeDirectory(String path, int mode);

    /** Removes a file, a link or an empty directory. */
    public static native int remove(String path);

    public static native int rename(String from, String to);

    public static native int link(String existing, String path);

    public static native int symlink(String target, String path);

    /** Returns null unless the path is a symbolic link. */
    public static native String readLink(String path);

    /** Returns the absolute path without links or dots, or null if there is no such file. */
    public static native String realPath(String path);

    /** Returns the names in a directory, or null if it cannot be read. */
    public static String[] list(String path) {
        String names = joinedNames(path);
        if (names == null) return null;
        return names.isEmpty() ? new String[0] : names.split("/");
    }

    private static native String joinedNames(String path);

    public static native long totalBytes();

    public static native long freeBytes();

    /**
     * Fills native memory from the file and keeps it up to date. With {@code writeBack}, changes to the
     * memory reach the file too. Returns a handle for {@link #unmap}.
     */
    public static native int map(int fd, long position, long address, int length, boolean writeBack);

    public static native void unmap(int handle);
}
