package dexheap.io;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Linux's error numbers, and the exceptions that Android makes of them. Results hold them negated. */
public final class Errno {
    public static final int EPERM = 1;
    public static final int ENOENT = 2;
    public static final int EBADF = 9;
    public static final int EACCES = 13;
    public static final int EBUSY = 16;
    public static final int EEXIST = 17;
    public static final int ENOTDIR = 20;
    public static final int EISDIR = 21;
    public static final int EINVAL = 22;
    public static final int EMFILE = 24;
    public static final int ENOSPC = 28;
    public static final int ESPIPE = 29;
    public static final int EROFS = 30;
    public static final int ENAMETOOLONG = 36;
    public static final int ENOTEMPTY = 39;
    public static final int ELOOP = 40;

    private Errno() {}

    /** Returns the result of a call on a descriptor, or throws its failure. */
    public static long check(String call, long result) throws IOException {
        if (result >= 0) return result;
        throw new IOException(call + " failed: " + describe((int) -result));
    }

    /** Returns the result of a call on a path, or throws its failure as java.nio.file does. */
    public static int check(int result, Object path, Object otherPath) throws FileSystemException {
        if (result >= 0) return result;
        String file = path.toString();
        String other = otherPath == null ? null : otherPath.toString();
        throw switch (-result) {
            case ENOENT -> new NoSuchFileException(file, other, null);
            case EACCES -> new AccessDeniedException(file, other, null);
            case EEXIST -> new FileAlreadyExistsException(file, other, null);
            case ENOTEMPTY -> new DirectoryNotEmptyException(other == null ? file : other);
            default -> new FileSystemException(file, other, reason(-result));
        };
    }

    static FileNotFoundException openFailure(String path, int result) {
        return new FileNotFoundException(path + ": open failed: " + describe(-result));
    }

    /** The system's own words, such as "No such file or directory". */
    public static String reason(int errno) {
        String description = describe(errno);
        return description.substring(description.indexOf('(') + 1, description.length() - 1);
    }

    public static String describe(int errno) {
        return switch (errno) {
            case EPERM -> "EPERM (Operation not permitted)";
            case ENOENT -> "ENOENT (No such file or directory)";
            case EBADF -> "EBADF (Bad file descriptor)";
            case EACCES -> "EACCES (Permission denied)";
            case EBUSY -> "EBUSY (Device or resource busy)";
            case EEXIST -> "EEXIST (File exists)";
            case ENOTDIR -> "ENOTDIR (Not a directory)";
            case EISDIR -> "EISDIR (Is a directory)";
            case EINVAL -> "EINVAL (Invalid argument)";
            case EMFILE -> "EMFILE (Too many open files)";
            case ENOSPC -> "ENOSPC (No space left on device)";
            case ESPIPE -> "ESPIPE (Illegal seek)";
            case EROFS -> "EROFS (Read-only file system)";
            case ENAMETOOLONG -> "ENAMETOOLONG (File name too long)";
            case ENOTEMPTY -> "ENOTEMPTY (Directory not empty)";
            case ELOOP -> "ELOOP (Too many symbolic links encountered)";
            default -> throw new IllegalArgumentException("errno " + errno);
        };
    }
}
