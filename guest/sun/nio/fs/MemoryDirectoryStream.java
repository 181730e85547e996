package sun.nio.fs;

import dexheap.io.Errno;
import dexheap.io.Posix;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;

/** Yields the entries that the directory had when it was opened. */
final class MemoryDirectoryStream implements DirectoryStream<Path> {
    private final Path directory;
    private final Filter<? super Path> filter;
    private final String[] names;
    private volatile boolean closed;
    private boolean iterated;

    MemoryDirectoryStream(Path directory, Filter<? super Path> filter) throws IOException {
        this.directory = directory;
        this.filter = Objects.requireNonNull(filter);
        if (!new MemoryFileAttributes(directory, true).isDirectory()) throw new NotDirectoryException(directory.toString());
        names = Posix.list(MemoryPath.systemName(directory));
        if (names == null) Errno.check(-Errno.EACCES, directory, null);
    }

    @Override
    public synchronized Iterator<Path> iterator() {
        if (closed) throw new IllegalStateException("Directory stream is closed");
        if (iterated) throw new IllegalStateException("Iterator already obtained");
        iterated = true;
        return new Entries();
    }

    @Override
    public void close() {
        closed = true;
    }

    private final class Entries implements Iterator<Path> {
        private int index;
        private Path pending;

        @Override
        public synchronized boolean hasNext() {
            while (pending == null && !closed && index < names.length) {
                Path entry = directory.resolve(names[index++]);
                try {
                    if (filter.accept(entry)) pending = entry;
                } catch (IOException e) {
                    throw new DirectoryIteratorException(e);
                }
            }
            return pending != null;
        }

        @Override
        public synchronized Path next() {
            if (!hasNext()) throw new NoSuchElementException();
            Path entry = pending;
            pending = null;
            return entry;
        }
    }
}
