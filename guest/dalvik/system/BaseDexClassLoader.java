package dalvik.system;

import dexheap.io.Resources;
import dexheap.vm.Loaders;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import jdk.internal.loader.ClassLoaders;
import jdk.internal.misc.VM;

/** Loads classes and resources from dex files and archives of them, in the guest's file system or in memory. */
public class BaseDexClassLoader extends ClassLoader {
    private final List<String> locations = new ArrayList<>();

    /** Android passes over an entry that it cannot open, and tells why when a class is missing. */
    final List<IOException> failures = new ArrayList<>();

    public BaseDexClassLoader(String dexPath, File optimizedDirectory, String librarySearchPath, ClassLoader parent) {
        super(parent);
        Objects.requireNonNull(dexPath, "dexPath == null");
        // The one loader that is made while booting gets the program's class path from the VM.
        if (!VM.isBooted()) return;
        attach();
        for (String location : dexPath.split(File.pathSeparator)) {
            if (!location.isEmpty()) addFile(location);
        }
    }

    BaseDexClassLoader(ByteBuffer[] dexFiles, ClassLoader parent) {
        super(parent);
        attach();
        for (ByteBuffer dexFile : dexFiles) {
            byte[] bytes = new byte[dexFile.remaining()];
            dexFile.duplicate().get(bytes);
            String location = "InMemoryDexFile[" + locations.size() + "]";
            locations.add(location);
            try {
                Loaders.addSource(this, location, bytes);
            } catch (IOException failure) {
                failures.add(failure);
            }
        }
    }

    private void attach() {
        ClassLoader parent = getParent() == ClassLoaders.platformClassLoader() ? null : getParent();
        boolean isStandard = getClass().getClassLoader() == null && !(this instanceof DelegateLastClassLoader);
        Loaders.attach(this, parent, isStandard);
    }

    private void addFile(String location) {
        locations.add(location);
        if (Loaders.shareSource(this, location)) return;
        try (InputStream input = new FileInputStream(location)) {
            Loaders.addSource(this, new File(location).getAbsolutePath(), input.readAllBytes());
        } catch (IOException failure) {
            failures.add(failure);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> found = Loaders.findInSources(this, Objects.requireNonNull(name));
        if (found != null) return found;
        ClassNotFoundException missing =
                new ClassNotFoundException("Didn't find class \"" + name + "\" on path: " + describePath());
        for (IOException failure : failures) missing.addSuppressed(failure);
        throw missing;
    }

    @Override
    protected URL findResource(String name) {
        return Resources.find(Loaders.idOf(this), name);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return Resources.findAll(Loaders.idOf(this), name);
    }

    @Override
    public String findLibrary(String name) {
        return null;
    }

    private String describePath() {
        boolean isApp = this == ClassLoaders.appClassLoader();
        return "DexPathList[" + (isApp ? List.of(System.getProperty("java.class.path", "")) : locations) + "]";
    }

    @Override
    public String toString() {
        return getClass().getName() + "[" + describePath() + "]";
    }
}
