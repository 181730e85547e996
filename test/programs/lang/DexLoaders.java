import dalvik.system.DelegateLastClassLoader;
import dalvik.system.DexClassLoader;
import dalvik.system.DexFile;
import dalvik.system.InMemoryDexClassLoader;
import dalvik.system.PathClassLoader;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Loads this program's own archive again, through each kind of loader. */
public class DexLoaders {
    public static class Plugin implements Supplier<String> {
        static int instances;

        public String get() {
            return ++instances + " " + (Helper.class.getClassLoader() == getClass().getClassLoader());
        }
    }

    static class Helper {}

    static void use(String label, ClassLoader loader) throws Exception {
        Class<?> type = Class.forName("DexLoaders$Plugin", true, loader);
        Object answer = ((Supplier<?>) type.getConstructor().newInstance()).get();
        System.out.println(label + ": shared " + (type == Plugin.class) + ", " + answer);
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = DexLoaders.class.getClassLoader();
        System.out.println(app.getClass().getName() + " " + (app == Thread.currentThread().getContextClassLoader()));
        JarURLConnection own = (JarURLConnection) app.getResource("DexLoaders.class").openConnection();
        Path copy = Files.copy(Path.of(own.getJarFileURL().getPath()), Path.of("plugin.jar"));

        use("parent first", new PathClassLoader(copy.toString(), app));
        use("isolated", new DexClassLoader("absent.dex:" + copy, null, null, app.getParent()));
        use("parent last", new DelegateLastClassLoader(copy.toString(), app));
        use("in memory", new InMemoryDexClassLoader(ByteBuffer.wrap(Files.readAllBytes(copy)), null));

        List<String> asked = new ArrayList<>();
        use("subclass", new PathClassLoader(copy.toString(), null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                asked.add(name);
                return super.findClass(name);
            }
        });
        System.out.println(asked);

        DexFile file = new DexFile(copy.toString());
        System.out.println(Collections.list(file.entries()).contains("DexLoaders$Helper"));
        use("DexFile", new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) {
                return file.loadClass(name, this);
            }
        });

        try (InputStream resource = new PathClassLoader(copy.toString(), null).getResourceAsStream("DexLoaders.class")) {
            System.out.println(Integer.toHexString(resource.read()));
        }
        try {
            use("foreign bytes", new InMemoryDexClassLoader(ByteBuffer.allocate(200), null));
        } catch (ClassNotFoundException e) {
            System.out.println("not found, because of " + e.getCause().getSuppressed()[0].getClass().getName());
        }
        try {
            System.loadLibrary("absent");
        } catch (UnsatisfiedLinkError e) {
            System.out.println("no library");
        }
    }
}
