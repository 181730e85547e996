package java.lang;

import dexheap.android.Domains;
import dexheap.build.Alias;
import dexheap.build.Delete;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.ArrayMemory;
import dexheap.vm.Backtrace;
import dexheap.vm.Raw;
import dexheap.vm.References;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URL;
import java.util.Map;
import java.util.Objects;
import jdk.internal.loader.BootLoader;

@Patch(System.class)
final class SystemPatch {
    // Not final, or the compiler could fold them and miss a later setOut.
    @Replace public static InputStream in;
    @Replace public static PrintStream out;
    @Replace public static PrintStream err;

    @Replace
    private static void registerNatives() {}

    @Replace
    private static void setIn0(InputStream stream) {
        in = stream;
    }

    @Replace
    private static void setOut0(PrintStream stream) {
        out = stream;
    }

    @Replace
    private static void setErr0(PrintStream stream) {
        err = stream;
    }

    @Replace
    public static void arraycopy(Object source, int from, Object target, int to, int length) {
        if (source != null
                && target != null
                && Raw.recordOf(source) == Raw.recordOf(target)
                && Raw.componentOf(Raw.recordOf(target)) != 0
                && ArrayMemory.fits(source, from, target, to, length)) {
            ArrayMemory.copyUnchecked(source, from, target, to, length);
        } else {
            ArrayMemory.copyMixed(source, from, target, to, length);
        }
    }

    @Replace
    public static long currentTimeMillis() {
        return (long) Math.floor(clockMs(true));
    }

    @Replace
    public static long nanoTime() {
        return (long) Math.floor(clockMs(false) * 1e6 + 0.5);
    }

    private static double clockMs(boolean isWallClock) {
        double millis = Raw.hostClockMs(isWallClock);
        return millis == millis ? millis : virtualClockMs(isWallClock);
    }

    private static native double virtualClockMs(boolean isWallClock);

    @Replace
    public static int identityHashCode(Object object) {
        return object == null ? 0 : Raw.identityHash(object);
    }

    @Replace
    public static void gc() {
        References.requestCollection();
    }

    @Replace
    public static void runFinalization() {
        References.requestFinalization();
    }

    @Replace
    public static SecurityManager getSecurityManager() {
        return Domains.securityManager;
    }

    /** Android has refused every security manager since 3.0. */
    @Replace
    public static void setSecurityManager(SecurityManager manager) {
        if (manager != null && !Domains.areInspected) throw new SecurityException();
        SecurityManager current = Domains.securityManager;
        if (current != null) current.checkPermission(new RuntimePermission("setSecurityManager"));
        Domains.securityManager = manager;
    }

    @Replace
    public static String mapLibraryName(String name) {
        return "lib" + Objects.requireNonNull(name) + ".so";
    }

    @Delete
    private static native int initPhase2(boolean printToStderr, boolean printStackTrace);

    @Delete
    private static native void initPhase3();

    @Delete
    private static native void implSetSecurityManager(SecurityManager manager);
}

@Patch(VersionProps.class)
final class VersionPropsPatch {
    /** SystemProps supplies Android's version properties, which the JDK's must not overwrite. */
    @Replace
    public static void init(Map<String, String> properties) {}
}

@Patch(Shutdown.class)
final class ShutdownPatch {
    @Replace
    static void beforeHalt() {}
}

@Patch(Runtime.class)
final class RuntimePatch {
    /** Fixed, so that runs repeat. With two or fewer, CompletableFuture would start a thread for each task. */
    @Replace
    public int availableProcessors() {
        return 4;
    }

    @Replace
    public void gc() {
        References.collect();
    }

    @Replace
    public void runFinalization() {
        References.runFinalization();
    }
}

@Patch(ModuleLayer.class)
final class ModuleLayerPatch {
    /** Every class is in its loader's unnamed module. */
    @Replace
    public static ModuleLayer boot() {
        return ModuleLayer.empty();
    }
}

@Patch(Module.class)
final class ModulePatch {
    @Alias private ClassLoader loader;

    @Replace
    public InputStream getResourceAsStream(String name) throws IOException {
        String path = name.startsWith("/") ? name.substring(1) : name;
        URL url = loader == null ? BootLoader.findResource(path) : loader.findResource(null, path);
        return url == null ? null : url.openStream();
    }
}

@Patch(SecurityManager.class)
@SuppressWarnings("removal")
class SecurityManagerPatch {
    @Replace
    static void addNonExportedPackages(ModuleLayer layer) {}

    /** Logging libraries subclass SecurityManager only to call this. */
    @Replace
    protected Class<?>[] getClassContext() {
        Backtrace trace = Backtrace.ofCurrentThread();
        Class<?>[] classes = new Class<?>[trace.size() - 1];
        for (int i = 0; i < classes.length; i++) classes[i] = trace.classAt(i + 1);
        return classes;
    }
}
