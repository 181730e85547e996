// Links, moves, channels, mappings, locks and zip file systems behave as on a disk.
import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.*;

public class FileKinds {
    static void attempt(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Path root = Files.createTempDirectory("kinds");
        Path file = Files.writeString(Files.createDirectories(root.resolve("a/b")).resolve("f.txt"), "héllo\n");
        Path link = Files.createSymbolicLink(root.resolve("link"), Path.of("a/b"));
        attempt("through a link", () -> Files.readAllLines(link.resolve("f.txt")));
        attempt("dots after a link", () -> root.toRealPath().relativize(link.resolve("..").toRealPath()));
        attempt("hard link", () -> Files.isSameFile(file, Files.createLink(root.resolve("hard"), file)));
        attempt("loop", () -> Files.size(Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"))));
        attempt("not empty", () -> Files.deleteIfExists(root.resolve("a")));
        attempt("into itself", () -> Files.move(root.resolve("a"), root.resolve("a/b/c")));
        attempt("exists", () -> Files.copy(file, root.resolve("hard").resolveSibling("link")));
        attempt("missing", () -> Files.readString(root.resolve("none")));
        attempt("file as directory", () -> Files.list(file));
        attempt("directory flushed", () -> {
            try (FileChannel directory = FileChannel.open(root)) {
                directory.force(true);
                return directory.isOpen();
            }
        });
        attempt("directory read", () -> Files.readAllBytes(root));
        attempt("directory written", () -> FileChannel.open(root, StandardOpenOption.WRITE));
        attempt("directory as a stream", () -> new FileInputStream(root.toFile()));
        attempt("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, FileTime.fromMillis(86_400_000))));
        attempt("permissions", () -> PosixFilePermissions.toString(
                Files.getPosixFilePermissions(Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----")))));
        attempt("glob", () -> root.getFileSystem().getPathMatcher("glob:**/*.{txt,md}").matches(file));
        attempt("type", () -> Files.probeContentType(file));

        try (InputStream open = new FileInputStream(root.resolve("hard").toFile())) {
            Files.delete(root.resolve("hard"));
            Files.delete(file);
            attempt("after unlinking", () -> open.readAllBytes().length);
        }

        try (RandomAccessFile raf = new RandomAccessFile(root.resolve("mapped").toFile(), "rw")) {
            FileChannel channel = raf.getChannel();
            MappedByteBuffer map = channel.map(FileChannel.MapMode.READ_WRITE, 8, 64);
            map.putLong(0, 0x0102030405060708L);
            raf.seek(8);
            attempt("store seen by the file", () -> Long.toHexString(raf.readLong()));
            raf.writeInt(77);
            attempt("write seen by the map", () -> map.getInt(8) + " of " + raf.length());
            channel.lock(0, 10, false);
            attempt("overlapping lock", () -> channel.tryLock(5, 10, false));
            channel.write(ByteBuffer.allocateDirect(4).putInt(9).flip(), 100);
            raf.seek(96);
            attempt("hole", raf::readLong);
        }

        try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(root.resolve("z.zip"), Map.of("create", "true"))) {
            Files.writeString(zip.getPath("inside.txt"), "zipped ".repeat(50));
        }
        try (java.util.zip.ZipFile zip = new java.util.zip.ZipFile(root.resolve("z.zip").toFile())) {
            attempt("zip", () -> zip.getInputStream(zip.getEntry("inside.txt")).readAllBytes().length);
        }

        try (Stream<Path> all = Files.walk(root)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
                System.out.println(root.relativize(path));
                Files.delete(path);
            }
        }
    }
}
