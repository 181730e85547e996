package sun.nio.fs;

import static sun.nio.fs.MemoryPath.systemName;

import dexheap.io.Descriptors;
import dexheap.io.Errno;
import dexheap.io.Posix;
import dexheap.io.Stat;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import sun.nio.ch.FileChannelImpl;
import sun.nio.ch.MemoryAsynchronousChannel;

final class MemoryFileSystemProvider extends AbstractFileSystemProvider {
    @Override
    public String getScheme() {
        return "file";
    }

    @Override
    public FileSystem newFileSystem(URI uri, java.util.Map<String, ?> environment) {
        getFileSystem(uri);
        throw new FileSystemAlreadyExistsException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        if (!getPath(uri).toString().equals("/")) throw new IllegalArgumentException("Path component should be '/'");
        return MemoryFileSystem.INSTANCE;
    }

    @Override
    public Path getPath(URI uri) {
        return new java.io.File(uri).toPath();
    }

    @Override
    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        int flags = flagsOf(options) | Posix.OR_DIRECTORY;
        int mode = MemoryFileAttributes.initialMode(Posix.FILE_MODE, attributes);
        FileDescriptor descriptor = new FileDescriptor();
        Descriptors.adopt(descriptor, Errno.check(Posix.open(systemName(path), flags, mode), path, null), flags);
        if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) Posix.remove(systemName(path));
        boolean readable = (flags & Posix.READ) != 0;
        return FileChannelImpl.open(descriptor, path.toString(), readable, (flags & Posix.WRITE) != 0, false, null);
    }

    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
            Path path, Set<? extends OpenOption> options, ExecutorService executor, FileAttribute<?>... attributes)
            throws IOException {
        if (options.contains(StandardOpenOption.APPEND)) throw new UnsupportedOperationException("APPEND not allowed");
        return new MemoryAsynchronousChannel(newFileChannel(path, options, attributes), executor);
    }

    private static int flagsOf(Set<? extends OpenOption> options) {
        int flags = 0;
        for (OpenOption option : options) {
            if (Objects.requireNonNull(option) == LinkOption.NOFOLLOW_LINKS) flags |= Posix.NO_FOLLOW;
            else if (option instanceof StandardOpenOption standard) flags |= flagsOf(standard);
            else throw new UnsupportedOperationException(option + " not supported");
        }
        if ((flags & Posix.APPEND) != 0) {
            if ((flags & Posix.READ) != 0) throw new IllegalArgumentException("READ + APPEND not allowed");
            if ((flags & Posix.TRUNCATE) != 0) throw new IllegalArgumentException("APPEND + TRUNCATE_EXISTING not allowed");
        }
        // Without write access, the options that create or truncate are ignored.
        return (flags & Posix.WRITE) != 0 ? flags : Posix.READ | flags & Posix.NO_FOLLOW;
    }

    private static int flagsOf(StandardOpenOption option) {
        return switch (option) {
            case READ -> Posix.READ;
            case WRITE -> Posix.WRITE;
            case APPEND -> Posix.WRITE | Posix.APPEND;
            case TRUNCATE_EXISTING -> Posix.TRUNCATE;
            case CREATE -> Posix.CREATE;
            case CREATE_NEW -> Posix.CREATE | Posix.EXCLUSIVE;
            case DELETE_ON_CLOSE, SPARSE, SYNC, DSYNC -> 0;
        };
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        return new MemoryDirectoryStream(directory, filter);
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        int mode = MemoryFileAttributes.initialMode(Posix.DIRECTORY_MODE, attributes);
        Errno.check(Posix.makeDirectory(systemName(directory), mode), directory, null);
    }

    @Override
    public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes) throws IOException {
        if (attributes.length > 0) throw new UnsupportedOperationException("A symbolic link has no attributes to set");
        Errno.check(Posix.symlink(MemoryPath.of(target).toString(), systemName(link)), link, null);
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        Errno.check(Posix.link(systemName(existing), systemName(link)), link, existing);
    }

    @Override
    public Path readSymbolicLink(Path link) throws IOException {
        Errno.check(new Stat(systemName(link), false).result, link, null);
        String target = Posix.readLink(systemName(link));
        if (target == null) throw new NotLinkException(link.toString());
        return new MemoryPath(target);
    }

    @Override
    boolean implDelete(Path path, boolean failIfMissing) throws IOException {
        int result = Posix.remove(systemName(path));
        if (result == -Errno.ENOENT && !failIfMissing) return false;
        Errno.check(result, path, null);
        return true;
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        List<CopyOption> chosen = checkOptions(options, StandardCopyOption.COPY_ATTRIBUTES);
        Stat from = new MemoryFileAttributes(source, !chosen.contains(LinkOption.NOFOLLOW_LINKS)).stat;
        if (!clearTarget(from, target, chosen)) return;
        if (from.isSymbolicLink()) {
            createSymbolicLink(target, readSymbolicLink(source));
        } else if (from.isDirectory()) {
            createDirectory(target);
        } else {
            try (FileChannel in = FileChannel.open(source);
                    FileChannel out = FileChannel.open(target, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW)) {
                in.transferTo(0, in.size(), out);
            }
        }
        if (!from.isSymbolicLink()) Posix.chmod(systemName(target), from.permissions());
        if (chosen.contains(StandardCopyOption.COPY_ATTRIBUTES)) {
            Posix.setTimes(systemName(target), false, from.modifiedMillis(), from.accessedMillis());
        }
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        List<CopyOption> chosen = checkOptions(options, StandardCopyOption.ATOMIC_MOVE);
        Stat from = new MemoryFileAttributes(source, false).stat;
        if (chosen.contains(StandardCopyOption.ATOMIC_MOVE) || clearTarget(from, target, chosen)) {
            Errno.check(Posix.rename(systemName(source), systemName(target)), source, target);
        }
    }

    private static List<CopyOption> checkOptions(CopyOption[] options, CopyOption alsoAllowed) {
        List<CopyOption> chosen = List.of(options);
        for (CopyOption option : chosen) {
            if (option != StandardCopyOption.REPLACE_EXISTING && option != LinkOption.NOFOLLOW_LINKS && option != alsoAllowed) {
                throw new UnsupportedOperationException("Unsupported copy option: " + option);
            }
        }
        return chosen;
    }

    /** Makes way for a copy or a move. Returns false if the target is the source, which leaves nothing to do. */
    private boolean clearTarget(Stat source, Path target, List<CopyOption> options) throws IOException {
        Stat existing = new Stat(systemName(target), false);
        if (!existing.exists()) return true;
        if (existing.inode() == source.inode()) return false;
        if (!options.contains(StandardCopyOption.REPLACE_EXISTING)) throw new FileAlreadyExistsException(target.toString());
        delete(target);
        return true;
    }

    @Override
    public boolean isSameFile(Path first, Path second) throws IOException {
        if (first.equals(Objects.requireNonNull(second))) return true;
        return second instanceof MemoryPath
                && new MemoryFileAttributes(first, true).fileKey().equals(new MemoryFileAttributes(second, true).fileKey());
    }

    @Override
    public boolean isHidden(Path path) {
        Path name = MemoryPath.of(path).getFileName();
        return name != null && name.toString().startsWith(".");
    }

    @Override
    public boolean exists(Path path) {
        return new Stat(systemName(path), true).exists();
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        checkAccess(path);
        return MemoryFileStore.INSTANCE;
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        int permissions = 0;
        for (AccessMode mode : modes) {
            permissions |= switch (mode) {
                case READ -> Posix.MAY_READ;
                case WRITE -> Posix.MAY_WRITE;
                case EXECUTE -> Posix.MAY_EXECUTE;
            };
        }
        Errno.check(Posix.access(systemName(path), permissions), path, null);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        String name = Objects.requireNonNull(type) == BasicFileAttributeView.class ? "basic"
                : type == PosixFileAttributeView.class ? "posix"
                : type == FileOwnerAttributeView.class ? "owner" : "";
        return type.cast(getFileAttributeView(path, name, options));
    }

    @Override
    DynamicFileAttributeView getFileAttributeView(Path path, String name, LinkOption... options) {
        boolean followLinks = Util.followLinks(options);
        return switch (name) {
            case "basic" -> new MemoryBasicView(path, followLinks);
            case "posix" -> new MemoryPosixView(path, followLinks);
            case "owner" -> new FileOwnerAttributeViewImpl(new MemoryPosixView(path, followLinks));
            default -> null;
        };
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        if (!type.isAssignableFrom(MemoryFileAttributes.class)) throw new UnsupportedOperationException(type.getName());
        return type.cast(new MemoryFileAttributes(path, Util.followLinks(options)));
    }

    @Override
    public byte[] getSunPathForSocketFile(Path path) {
        return MemoryPath.of(path).toString().getBytes(StandardCharsets.UTF_8);
    }
}
