package jdk.internal.loader;

import dalvik.system.PathClassLoader;
import dexheap.vm.Loaders;

/** The two loaders that every program has. As on Android, the class path's loader is a child of the boot loader. */
public final class ClassLoaders {
    private static final BootClassLoader BOOT = new BootClassLoader();
    private static final ClassLoader APP = new PathClassLoader("", BOOT);

    private ClassLoaders() {}

    public static ClassLoader platformClassLoader() {
        return BOOT;
    }

    public static ClassLoader appClassLoader() {
        return APP;
    }

    /** Stands for the boot loader where an object is needed. The library's classes still report null. */
    private static final class BootClassLoader extends ClassLoader {
        BootClassLoader() {
            super(null);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> found = Loaders.findBootClass(name);
            if (found == null) throw new ClassNotFoundException(name);
            return found;
        }
    }
}
