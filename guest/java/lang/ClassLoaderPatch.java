package java.lang;

import dexheap.build.Delete;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Loaders;
import dexheap.vm.Raw;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;

@Patch(ClassLoader.class)
abstract class ClassLoaderPatch {
    /** The VM's id of this loader, or 0 until it needs one. */
    private int vmLoader;

    @Replace
    private static void registerNatives() {}

    @Replace
    private static String nameAndId(ClassLoader loader) {
        return loader.getClass().getName();
    }

    @Replace
    private static Class<?> findBootstrapClass(String name) {
        return name == null ? null : Loaders.findBootClass(name);
    }

    @Replace
    private Class<?> findLoadedClass0(String name) {
        return name == null ? null : Loaders.findLoaded(Raw.cast(this), name);
    }

    @Delete
    static native ClassLoader initSystemClassLoader();

    @Replace
    private static AssertionStatusDirectives retrieveDirectives() {
        AssertionStatusDirectives none = new AssertionStatusDirectives();
        none.classes = none.packages = new String[0];
        return none;
    }

    @Replace
    static Class<?> defineClass0(ClassLoader loader, Class<?> lookup, String name, byte[] bytes, int offset, int length,
            ProtectionDomain domain, boolean initialize, int flags, Object classData) {
        throw refuseClassFile();
    }

    @Replace
    static Class<?> defineClass1(
            ClassLoader loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain, String source) {
        throw refuseClassFile();
    }

    @Replace
    static Class<?> defineClass2(ClassLoader loader, String name, ByteBuffer bytes, int offset, int length,
            ProtectionDomain domain, String source) {
        throw refuseClassFile();
    }

    /** Android runs only dex code, and libraries that generate class files fall back on seeing this. */
    private static UnsupportedOperationException refuseClassFile() {
        return new UnsupportedOperationException("can't load this type of class file");
    }
}
