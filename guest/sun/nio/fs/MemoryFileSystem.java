package sun.nio.fs;

import dexheap.io.PathNames;
import dexheap.io.Refusals;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The default file system of java.nio.file. */
final class MemoryFileSystem extends FileSystem {
    static final MemoryFileSystem INSTANCE = new MemoryFileSystem();

    private final MemoryFileSystemProvider provider = new MemoryFileSystemProvider();

    private MemoryFileSystem() {}

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(getPath("/"));
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return List.of(MemoryFileStore.INSTANCE);
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic", "owner", "posix");
    }

    @Override
    public Path getPath(String first, String... more) {
        String path = first;
        for (String next : more) {
            if (!next.isEmpty()) path = path.isEmpty() ? next : path + '/' + next;
        }
        if (path.indexOf('\0') >= 0) throw new InvalidPathException(path, "Nul character not allowed");
        return new MemoryPath(PathNames.tidy(path));
    }

    @Override
    public PathMatcher getPathMatcher(String syntaxAndPattern) {
        int colon = syntaxAndPattern.indexOf(':');
        if (colon <= 0) throw new IllegalArgumentException("Expected syntax:pattern, not " + syntaxAndPattern);
        String syntax = syntaxAndPattern.substring(0, colon);
        String text = syntaxAndPattern.substring(colon + 1);
        boolean isGlob = syntax.equalsIgnoreCase("glob");
        if (!isGlob && !syntax.equalsIgnoreCase("regex")) {
            throw new UnsupportedOperationException("Syntax '" + syntax + "' not recognized");
        }
        Pattern pattern = Pattern.compile(isGlob ? Globs.toUnixRegexPattern(text) : text);
        return path -> pattern.matcher(path.toString()).matches();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        return new AppUser.Lookup();
    }

    @Override
    public WatchService newWatchService() {
        throw Refusals.unsupported("java.nio.file.WatchService");
    }
}
