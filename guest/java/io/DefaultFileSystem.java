package java.io;

final class DefaultFileSystem {
    private DefaultFileSystem() {}

    public static FileSystem getFileSystem() {
        return new MemoryFileSystem();
    }
}
