// A guest sees none of the host's files, environment, processes or network.
import java.io.*;
import java.lang.reflect.Field;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.*;

public class NoHost {
    static void attempt(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    static FileDescriptor forged(int number) throws Exception {
        FileDescriptor descriptor = new FileDescriptor();
        Field fd = FileDescriptor.class.getDeclaredField("fd");
        fd.setAccessible(true);
        fd.setInt(descriptor, number);
        return descriptor;
    }

    public static void main(String[] args) throws Exception {
        String classPath = System.getProperty("java.class.path");
        try (Stream<Path> all = Files.walk(Path.of("/"))) {
            all.map(Path::toString).map(path -> path.equals(classPath) ? "(the class path)" : path).sorted().forEach(System.out::println);
        }
        System.out.println("class path in " + new File(classPath).getParent());
        // The test runs in the project's directory, which has this file.
        attempt("relative", () -> new FileReader("package.json"));
        attempt("above the root", () -> new File("/../../..").getCanonicalPath());
        attempt("through a link", () -> Files.createSymbolicLink(Path.of("up"), Path.of("../../../../..")).toRealPath());
        attempt("file URL", () -> new URL("file:package.json").openStream());
        attempt("resource", () -> NoHost.class.getResource("/../../package.json"));
        attempt("write outside", () -> new FileOutputStream("/note"));
        attempt("write the class path", () -> new File(classPath).canWrite() || new File(classPath).delete());
        attempt("forged descriptor", () -> new FileInputStream(forged(17)).read());
        attempt("environment", System::getenv);
        attempt("process", () -> new ProcessBuilder("true").start());
        attempt("listen", () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        attempt("socket", () -> {
            new Socket().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            return "bound";
        });
        attempt("datagram", () -> new DatagramSocket(null));
        attempt("channel", SocketChannel::open);
        attempt("interfaces", () -> Collections.list(NetworkInterface.getNetworkInterfaces()));
        attempt("console", System::console);
    }
}
