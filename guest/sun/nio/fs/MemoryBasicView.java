package sun.nio.fs;

import dexheap.io.Errno;
import dexheap.io.Posix;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

class MemoryBasicView extends AbstractBasicFileAttributeView {
    final Path path;
    private final boolean followLinks;

    MemoryBasicView(Path path, boolean followLinks) {
        this.path = MemoryPath.of(path);
        this.followLinks = followLinks;
    }

    @Override
    public MemoryFileAttributes readAttributes() throws IOException {
        return new MemoryFileAttributes(path, followLinks);
    }

    /** As on Linux, the time of creation cannot be changed. */
    @Override
    public void setTimes(FileTime modified, FileTime accessed, FileTime created) throws IOException {
        int result = Posix.setTimes(MemoryPath.systemName(path), followLinks, millisOf(modified), millisOf(accessed));
        Errno.check(result, path, null);
    }

    private static long millisOf(FileTime time) {
        return time == null ? Posix.UNCHANGED : time.toMillis();
    }
}
