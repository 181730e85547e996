package sun.nio.fs;

import dexheap.io.Posix;
import java.nio.file.FileStore;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileStoreAttributeView;

final class MemoryFileStore extends FileStore {
    static final MemoryFileStore INSTANCE = new MemoryFileStore();

    private MemoryFileStore() {}

    @Override
    public String name() {
        return "tmpfs";
    }

    @Override
    public String type() {
        return "tmpfs";
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public long getTotalSpace() {
        return Posix.totalBytes();
    }

    @Override
    public long getUsableSpace() {
        return Posix.freeBytes();
    }

    @Override
    public long getUnallocatedSpace() {
        return Posix.freeBytes();
    }

    @Override
    public boolean supportsFileAttributeView(Class<? extends FileAttributeView> type) {
        return type.isAssignableFrom(MemoryPosixView.class);
    }

    @Override
    public boolean supportsFileAttributeView(String name) {
        return MemoryFileSystem.INSTANCE.supportedFileAttributeViews().contains(name);
    }

    @Override
    public <V extends FileStoreAttributeView> V getFileStoreAttributeView(Class<V> type) {
        return null;
    }

    @Override
    public Object getAttribute(String attribute) {
        return switch (attribute) {
            case "totalSpace" -> getTotalSpace();
            case "usableSpace", "unallocatedSpace" -> getUsableSpace();
            default -> throw new UnsupportedOperationException("'" + attribute + "' not recognized");
        };
    }
}
