package dalvik.system;

public class DexClassLoader extends BaseDexClassLoader {
    /** {@code optimizedDirectory} has had no effect since Android 8. */
    public DexClassLoader(String dexPath, String optimizedDirectory, String librarySearchPath, ClassLoader parent) {
        super(dexPath, null, librarySearchPath, parent);
    }
}
