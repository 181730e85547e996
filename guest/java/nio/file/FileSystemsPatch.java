package java.nio.file;

import dexheap.build.Patch;
import dexheap.build.Replace;
import sun.nio.fs.DefaultFileSystemProvider;

@Patch(FileSystems.class)
final class FileSystemsPatch {
    @Replace
    public static FileSystem getDefault() {
        return DefaultFileSystemProvider.theFileSystem();
    }
}
