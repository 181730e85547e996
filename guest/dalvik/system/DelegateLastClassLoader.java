package dalvik.system;

import dexheap.vm.Loaders;
import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import jdk.internal.loader.BootLoader;

/** Searches the boot class path, then its own, and only then its parent. */
public final class DelegateLastClassLoader extends PathClassLoader {
    private final boolean delegatesResources;

    public DelegateLastClassLoader(String dexPath, ClassLoader parent) {
        this(dexPath, null, parent, true);
    }

    public DelegateLastClassLoader(String dexPath, String librarySearchPath, ClassLoader parent) {
        this(dexPath, librarySearchPath, parent, true);
    }

    public DelegateLastClassLoader(
            String dexPath, String librarySearchPath, ClassLoader parent, boolean delegatesResources) {
        super(dexPath, librarySearchPath, parent);
        this.delegatesResources = delegatesResources && parent != null;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> found = findLoadedClass(name);
        if (found == null) found = Loaders.findBootClass(name);
        if (found == null) found = Loaders.findInSources(this, name);
        return found != null ? found : super.loadClass(name, resolve);
    }

    @Override
    public URL getResource(String name) {
        URL found = BootLoader.findResource(name);
        if (found == null) found = findResource(name);
        return found == null && delegatesResources ? getParent().getResource(name) : found;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = Collections.list(BootLoader.findResources(name));
        found.addAll(Collections.list(findResources(name)));
        if (delegatesResources) found.addAll(Collections.list(getParent().getResources(name)));
        return Collections.enumeration(found);
    }
}
