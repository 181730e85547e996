package sun.nio.fs;

import dexheap.io.Errno;
import dexheap.io.PathNames;
import dexheap.io.Posix;
import dexheap.io.Stat;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sun.net.www.ParseUtil;

/** A Unix path. Its text has no repeated slash, and no final one unless it is the root. */
final class MemoryPath implements Path {
    private final String text;

    MemoryPath(String text) {
        this.text = text;
    }

    static MemoryPath of(Path path) {
        if (Objects.requireNonNull(path) instanceof MemoryPath ours) return ours;
        throw new ProviderMismatchException();
    }

    private static MemoryPath of(boolean absolute, List<String> names) {
        return new MemoryPath((absolute ? "/" : "") + String.join("/", names));
    }

    /** The path as a system call takes it: here the empty path means the working directory. */
    static String systemName(Path path) {
        String text = of(path).text;
        return text.isEmpty() ? "." : text;
    }

    /** The root has no names, and the empty path has one, which is empty. */
    private List<String> names() {
        return text.equals("/") ? List.of() : List.of(text.substring(isAbsolute() ? 1 : 0).split("/"));
    }

    @Override
    public FileSystem getFileSystem() {
        return MemoryFileSystem.INSTANCE;
    }

    @Override
    public boolean isAbsolute() {
        return text.startsWith("/");
    }

    @Override
    public Path getRoot() {
        return isAbsolute() ? new MemoryPath("/") : null;
    }

    @Override
    public Path getFileName() {
        return text.equals("/") ? null : new MemoryPath(text.substring(text.lastIndexOf('/') + 1));
    }

    @Override
    public Path getParent() {
        int slash = text.lastIndexOf('/');
        return slash < 0 || text.equals("/") ? null : new MemoryPath(text.substring(0, Math.max(slash, 1)));
    }

    @Override
    public int getNameCount() {
        return names().size();
    }

    @Override
    public Path getName(int index) {
        return subpath(index, index + 1);
    }

    @Override
    public Path subpath(int begin, int end) {
        List<String> names = names();
        if (begin < 0 || end <= begin || end > names.size()) throw new IllegalArgumentException();
        return of(false, names.subList(begin, end));
    }

    @Override
    public boolean startsWith(Path other) {
        if (!(Objects.requireNonNull(other) instanceof MemoryPath prefix)) return false;
        if (prefix.text.isEmpty()) return text.isEmpty();
        return text.equals(prefix.text) || text.startsWith(prefix.text.equals("/") ? "/" : prefix.text + '/');
    }

    @Override
    public boolean endsWith(Path other) {
        if (!(Objects.requireNonNull(other) instanceof MemoryPath suffix)) return false;
        if (text.equals(suffix.text)) return true;
        return !suffix.text.isEmpty() && !suffix.isAbsolute() && text.endsWith('/' + suffix.text);
    }

    @Override
    public Path normalize() {
        return of(isAbsolute(), normalNames());
    }

    private List<String> normalNames() {
        List<String> kept = new ArrayList<>();
        for (String name : names()) {
            if (name.isEmpty() || name.equals(".")) continue;
            int last = kept.size() - 1;
            if (!name.equals("..")) kept.add(name);
            else if (last >= 0 && !kept.get(last).equals("..")) kept.remove(last);
            else if (!isAbsolute()) kept.add(name);
        }
        return kept;
    }

    @Override
    public Path resolve(Path other) {
        MemoryPath child = of(other);
        return child.isAbsolute() || text.isEmpty() ? child : new MemoryPath(PathNames.join(text, child.text));
    }

    @Override
    public Path relativize(Path other) {
        MemoryPath target = of(other);
        if (isAbsolute() != target.isAbsolute()) throw new IllegalArgumentException("'other' is different type of Path");
        if (text.isEmpty()) return target;
        List<String> from = normalNames();
        List<String> to = target.normalNames();
        int shared = 0;
        while (shared < from.size() && shared < to.size() && from.get(shared).equals(to.get(shared))) shared++;
        List<String> steps = new ArrayList<>();
        for (String name : from.subList(shared, from.size())) {
            if (name.equals("..")) {
                throw new IllegalArgumentException("Unable to compute relative path from " + this + " to " + other);
            }
            steps.add("..");
        }
        steps.addAll(to.subList(shared, to.size()));
        return of(false, steps);
    }

    @Override
    public URI toUri() {
        String path = PathNames.absolute(text);
        if (!path.endsWith("/") && new Stat(path, true).isDirectory()) path += '/';
        try {
            return new URI("file://" + ParseUtil.encodePath(path, false));
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public Path toAbsolutePath() {
        return isAbsolute() ? this : new MemoryPath(PathNames.absolute(text));
    }

    @Override
    public Path toRealPath(LinkOption... options) throws IOException {
        boolean followLinks = Util.followLinks(options);
        Errno.check(new Stat(systemName(this), followLinks).result, this, null);
        String real = followLinks ? Posix.realPath(systemName(this)) : null;
        return real == null ? toAbsolutePath().normalize() : new MemoryPath(real);
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers)
            throws IOException {
        // This file system hands out no watchers, so any is another's.
        Objects.requireNonNull(watcher);
        throw new ProviderMismatchException();
    }

    @Override
    public int compareTo(Path other) {
        return text.compareTo(((MemoryPath) other).text);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof MemoryPath path && text.equals(path.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
