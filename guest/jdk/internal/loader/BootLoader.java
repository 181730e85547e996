package jdk.internal.loader;

import dexheap.io.Resources;
import dexheap.vm.Loaders;
import java.io.InputStream;
import java.net.URL;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jdk.internal.access.SharedSecrets;

/** What the library asks of the null loader. All its classes are in one unnamed module. */
public final class BootLoader {
    private static final int VM_LOADER = 0;
    private static final Module MODULE = SharedSecrets.getJavaLangAccess().defineUnnamedModule(null);
    private static final ConcurrentHashMap<?, ?> VALUES = new ConcurrentHashMap<>();

    private BootLoader() {}

    public static Module getUnnamedModule() {
        return MODULE;
    }

    public static ConcurrentHashMap<?, ?> getClassLoaderValueMap() {
        return VALUES;
    }

    public static NativeLibraries getNativeLibraries() {
        return NativeLibraries.jniNativeLibraries(null);
    }

    /** The library's natives are part of the VM, so there is nothing to load. */
    public static void loadLibrary(String name) {}

    public static boolean hasClassPath() {
        return true;
    }

    public static Class<?> loadClassOrNull(String name) {
        return Loaders.findBootClass(name);
    }

    public static Class<?> loadClass(Module module, String name) {
        return module == MODULE ? loadClassOrNull(name) : null;
    }

    public static URL findResource(String name) {
        return Resources.find(VM_LOADER, name);
    }

    public static URL findResource(String moduleName, String name) {
        return findResource(name);
    }

    public static InputStream findResourceAsStream(String moduleName, String name) {
        return Resources.open(VM_LOADER, name);
    }

    public static Enumeration<URL> findResources(String name) {
        return Resources.findAll(VM_LOADER, name);
    }

    public static Package definePackage(Class<?> type) {
        return definePackage(type.getPackageName());
    }

    private static Package definePackage(String name) {
        return SharedSecrets.getJavaLangAccess().definePackage(ClassLoaders.platformClassLoader(), name, MODULE);
    }

    public static Package getDefinedPackage(String name) {
        return Arrays.asList(loadedPackages()).contains(name) ? definePackage(name) : null;
    }

    public static Stream<Package> packages() {
        return Arrays.stream(loadedPackages()).map(BootLoader::definePackage);
    }

    private static native String[] loadedPackages();
}
