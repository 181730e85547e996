package jdk.internal.reflect;

/**
 * The constants that a class's annotations refer to. The VM presents dex annotations in the class-file
 * encoding, over this pool, so that the library's own parser reads them.
 */
public final class ConstantPool {
    private final Class<?> owner;

    public ConstantPool(Class<?> owner) {
        this.owner = owner;
    }

    public int getIntAt(int index) {
        return (int) numberAt(owner, index);
    }

    public long getLongAt(int index) {
        return longAt(owner, index);
    }

    public float getFloatAt(int index) {
        return (float) numberAt(owner, index);
    }

    public double getDoubleAt(int index) {
        return numberAt(owner, index);
    }

    public String getUTF8At(int index) {
        return stringAt(owner, index);
    }

    private static native double numberAt(Class<?> owner, int index);

    private static native long longAt(Class<?> owner, int index);

    private static native String stringAt(Class<?> owner, int index);
}
