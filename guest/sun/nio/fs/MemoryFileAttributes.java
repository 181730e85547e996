package sun.nio.fs;

import dexheap.io.Errno;
import dexheap.io.Stat;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.util.EnumSet;
import java.util.Set;

final class MemoryFileAttributes implements PosixFileAttributes {
    /** PosixFilePermission lists the nine mode bits from this one down. */
    private static final int OWNER_READ = 0400;

    final Stat stat;

    MemoryFileAttributes(Path path, boolean followLinks) throws IOException {
        stat = new Stat(MemoryPath.systemName(path), followLinks);
        Errno.check(stat.result, path, null);
    }

    static int modeOf(Set<?> permissions) {
        int mode = 0;
        for (Object permission : permissions) mode |= OWNER_READ >> ((PosixFilePermission) permission).ordinal();
        return mode;
    }

    /** The mode that a new file is asked to have. */
    static int initialMode(int fallback, FileAttribute<?>... attributes) {
        int mode = fallback;
        for (FileAttribute<?> attribute : attributes) {
            if (!attribute.name().equals("posix:permissions")) {
                throw new UnsupportedOperationException("'" + attribute.name() + "' not supported as initial attribute");
            }
            mode = modeOf((Set<?>) attribute.value());
        }
        return mode;
    }

    @Override
    public Set<PosixFilePermission> permissions() {
        Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
        permissions.removeIf(permission -> (stat.permissions() & OWNER_READ >> permission.ordinal()) == 0);
        return permissions;
    }

    @Override
    public UserPrincipal owner() {
        return AppUser.INSTANCE;
    }

    @Override
    public GroupPrincipal group() {
        return AppUser.INSTANCE;
    }

    @Override
    public FileTime lastModifiedTime() {
        return FileTime.fromMillis(stat.modifiedMillis());
    }

    @Override
    public FileTime lastAccessTime() {
        return FileTime.fromMillis(stat.accessedMillis());
    }

    @Override
    public FileTime creationTime() {
        return FileTime.fromMillis(stat.createdMillis());
    }

    @Override
    public boolean isRegularFile() {
        return stat.isRegularFile();
    }

    @Override
    public boolean isDirectory() {
        return stat.isDirectory();
    }

    @Override
    public boolean isSymbolicLink() {
        return stat.isSymbolicLink();
    }

    @Override
    public boolean isOther() {
        return !isRegularFile() && !isDirectory() && !isSymbolicLink();
    }

    @Override
    public long size() {
        return stat.size();
    }

    @Override
    public Object fileKey() {
        return stat.inode();
    }
}
