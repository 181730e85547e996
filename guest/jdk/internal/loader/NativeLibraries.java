package jdk.internal.loader;

import dexheap.vm.Vm;
import java.io.File;

/**
 * Machine code cannot run here. A library that exists ends the run, since Android would have loaded it; for any
 * other, the answer is null and the caller throws UnsatisfiedLinkError.
 */
public final class NativeLibraries {
    private static final String[] ABIS = {"arm64-v8a", "armeabi-v7a", "armeabi", "x86_64", "x86"};

    private final ClassLoader loader;

    private NativeLibraries(ClassLoader loader) {
        this.loader = loader;
    }

    public static NativeLibraries jniNativeLibraries(ClassLoader loader) {
        return new NativeLibraries(loader);
    }

    public NativeLibrary loadLibrary(Class<?> caller, File file) {
        if (file.isFile()) Vm.unsupported("the native library " + file);
        return null;
    }

    public NativeLibrary loadLibrary(Class<?> caller, String name) {
        if (loader == null) return null;
        for (String abi : ABIS) {
            String path = "lib/" + abi + "/" + System.mapLibraryName(name);
            if (loader.getResource(path) != null) Vm.unsupported("the native library " + path);
        }
        return null;
    }

    /** The address of a symbol; with no library loaded, there is none. */
    public long find(String symbol) {
        return 0;
    }
}
