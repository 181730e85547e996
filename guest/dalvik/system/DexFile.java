package dalvik.system;

import dexheap.vm.Loaders;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;

/** A dex file or an archive of them. Apps use it to list their own classes, and old loaders to define them. */
public final class DexFile {
    private final String name;
    /** Only holds the file open; it defines no class. */
    private final BaseDexClassLoader holder;

    public DexFile(File file) throws IOException {
        this(file.getPath());
    }

    public DexFile(String name) throws IOException {
        this.name = name;
        this.holder = new PathClassLoader(name, null);
        if (!holder.failures.isEmpty()) throw holder.failures.get(0);
    }

    public static DexFile loadDex(String name, String optimizedName, int flags) throws IOException {
        return new DexFile(name);
    }

    public String getName() {
        return name;
    }

    public Enumeration<String> entries() {
        return Collections.enumeration(Arrays.asList(Loaders.classNames(holder)));
    }

    /** Null if the file lacks the class. The boot loader's code is trusted, so nothing may be defined in it. */
    public Class<?> loadClass(String name, ClassLoader loader) {
        if (loader == null) throw new SecurityException("Classes cannot be defined in the boot class loader");
        return Loaders.defineFrom(holder, loader, name.replace('/', '.'));
    }

    /** Classes are never unloaded, so the VM keeps the file. */
    public void close() throws IOException {}

    @Override
    public String toString() {
        return name;
    }
}
