package dexheap.vm;

import java.io.IOException;

/** The VM's side of class loaders. Names are binary names of classes that are no arrays. */
public final class Loaders {
    private Loaders() {}

    /** Asks the loader only once for each class that it gives. */
    static Class<?> load(ClassLoader loader, String name) throws ClassNotFoundException {
        Class<?> found = findQuickly(loader, name);
        if (found != null) return found;
        found = loader.loadClass(name);
        return found != null && found.getName().equals(name) ? recordInitiated(loader, found) : null;
    }

    /** Identifies the loader to {@link dexheap.io.Resources}. */
    public static int idOf(ClassLoader loader) {
        return Raw.<ClassLoaderAccess>cast(loader).vmLoader;
    }

    static native void attachApp(ClassLoader loader);

    /**
     * Gives the loader an empty class path. If it is standard, and its parent too, the VM searches both without
     * calling {@code loadClass}. A null parent is the boot loader.
     */
    public static native void attach(ClassLoader loader, ClassLoader parent, boolean isStandard);

    /** Appends a dex file or an archive of them. The VM keeps a copy of the bytes outside the heap. */
    public static native void addSource(ClassLoader loader, String location, byte[] bytes) throws IOException;

    /** Appends the entry of the program's own class path that is at this location, if there is one. */
    public static native boolean shareSource(ClassLoader loader, String location);

    /** Of the loader's own class path. */
    public static native String[] classNames(ClassLoader loader);

    /** Defines, in {@code definer}, a class from the first entry of another loader's class path. Neither is null. */
    public static native Class<?> defineFrom(ClassLoader holder, ClassLoader definer, String name);

    /** Tells the user if the class is in one of Android's packages. */
    static native void noteMissing(String name);

    public static native Class<?> findBootClass(String name);

    public static native Class<?> findLoaded(ClassLoader loader, String name);

    /** What the loader would give, if the VM can tell without calling it. */
    private static native Class<?> findQuickly(ClassLoader loader, String name);

    /** Defines the class from the loader's own class path. */
    public static native Class<?> findInSources(ClassLoader loader, String name);

    /** Answers with the class that the loader is known for under this name: the first that it gave. */
    private static native Class<?> recordInitiated(ClassLoader loader, Class<?> type);
}
