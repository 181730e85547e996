package sun.nio.fs;

import java.nio.file.FileSystem;

public final class DefaultFileSystemProvider {
    private DefaultFileSystemProvider() {}

    public static FileSystem theFileSystem() {
        return MemoryFileSystem.INSTANCE;
    }
}
