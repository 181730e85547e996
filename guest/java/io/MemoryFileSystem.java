package java.io;

import dexheap.io.Errno;
import dexheap.io.PathNames;
import dexheap.io.Posix;
import dexheap.io.Stat;
import java.nio.file.Path;

/** java.io.File's view of the in-memory file system. */
final class MemoryFileSystem extends FileSystem {
    private static final int NAME_MAX = 255;
    /** Fixed by the specification of File.hashCode. */
    private static final int HASH_MASK = 1234321;

    public char getSeparator() {
        return '/';
    }

    public char getPathSeparator() {
        return ':';
    }

    public String normalize(String path) {
        return PathNames.tidy(path);
    }

    public int prefixLength(String path) {
        return path.startsWith("/") ? 1 : 0;
    }

    public String resolve(String parent, String child) {
        return child.equals("/") ? parent : PathNames.join(parent, child);
    }

    public String getDefaultParent() {
        return "/";
    }

    public String fromURIPath(String path) {
        return PathNames.tidy(path);
    }

    public boolean isAbsolute(File file) {
        return file.getPrefixLength() != 0;
    }

    public boolean isInvalid(File file) {
        return file.getPath().indexOf('\0') >= 0;
    }

    public String resolve(File file) {
        return PathNames.absolute(file.getPath());
    }

    /** Follows links as far as the path exists, and treats the rest as mere names. */
    public String canonicalize(String path) {
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            String real = Posix.realPath(path.substring(0, end));
            if (real != null) return Path.of(real + path.substring(end)).normalize().toString();
        }
        return Path.of(path).normalize().toString();
    }

    public int getBooleanAttributes(File file) {
        Stat stat = new Stat(file.getPath(), true);
        return (stat.exists() ? BA_EXISTS : 0)
                | (stat.isRegularFile() ? BA_REGULAR : 0)
                | (stat.isDirectory() ? BA_DIRECTORY : 0)
                | (file.getName().startsWith(".") ? BA_HIDDEN : 0);
    }

    public boolean checkAccess(File file, int access) {
        return Posix.access(file.getPath(), access) >= 0;
    }

    public boolean setPermission(File file, int access, boolean enable, boolean ownerOnly) {
        int bits = access * (ownerOnly ? 0100 : 0111);
        int mode = new Stat(file.getPath(), true).permissions();
        return Posix.chmod(file.getPath(), enable ? mode | bits : mode & ~bits) >= 0;
    }

    public boolean setReadOnly(File file) {
        return setPermission(file, ACCESS_WRITE, false, false);
    }

    public long getLastModifiedTime(File file) {
        return new Stat(file.getPath(), true).modifiedMillis();
    }

    public boolean setLastModifiedTime(File file, long millis) {
        return Posix.setTimes(file.getPath(), true, millis, Posix.UNCHANGED) >= 0;
    }

    public long getLength(File file) {
        return new Stat(file.getPath(), true).size();
    }

    public boolean createFileExclusively(String path) throws IOException {
        int fd = Posix.open(path, Posix.WRITE | Posix.CREATE | Posix.EXCLUSIVE, Posix.FILE_MODE);
        if (fd == -Errno.EEXIST) return false;
        if (fd < 0) throw new IOException(Errno.reason(-fd));
        Posix.close(fd);
        return true;
    }

    public boolean delete(File file) {
        return Posix.remove(file.getPath()) >= 0;
    }

    public String[] list(File file) {
        return Posix.list(file.getPath());
    }

    public boolean createDirectory(File file) {
        return Posix.makeDirectory(file.getPath(), Posix.DIRECTORY_MODE) >= 0;
    }

    public boolean rename(File from, File to) {
        return Posix.rename(from.getPath(), to.getPath()) >= 0;
    }

    public File[] listRoots() {
        return new File[] {new File("/")};
    }

    public long getSpace(File file, int kind) {
        if (!file.exists()) return 0;
        return kind == SPACE_TOTAL ? Posix.totalBytes() : Posix.freeBytes();
    }

    public int getNameMax(String path) {
        return NAME_MAX;
    }

    public int compare(File first, File second) {
        return first.getPath().compareTo(second.getPath());
    }

    public int hashCode(File file) {
        return file.getPath().hashCode() ^ HASH_MASK;
    }
}
