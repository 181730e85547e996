package dexheap.vm;

/**
 * Unchecked primitives that both tiers expand in line. Only the class library may name them.
 *
 * <p>A location is a base object plus a byte offset, or null plus an absolute address. A "record" is the address of
 * the VM's description of a class, and never moves. Nothing here is a safepoint, except the three allocations and
 * {@link #identityHash}.
 */
public final class Raw {
    private Raw() {}

    public static native byte getByte(Object base, int offset);

    public static native char getChar(Object base, int offset);

    public static native short getShort(Object base, int offset);

    public static native int getInt(Object base, int offset);

    public static native long getLong(Object base, int offset);

    public static native float getFloat(Object base, int offset);

    public static native double getDouble(Object base, int offset);

    public static native Object getRef(Object base, int offset);

    public static native void putByte(Object base, int offset, byte value);

    public static native void putChar(Object base, int offset, char value);

    public static native void putShort(Object base, int offset, short value);

    public static native void putInt(Object base, int offset, int value);

    public static native void putLong(Object base, int offset, long value);

    public static native void putFloat(Object base, int offset, float value);

    public static native void putDouble(Object base, int offset, double value);

    /** Goes through the collector's barrier. */
    public static native void putRef(Object base, int offset, Object value);

    /** The ranges may overlap. */
    public static native void copy(Object from, int fromOffset, Object to, int toOffset, int bytes);

    /** As {@link #copy}, for a range of references: it goes through the collector's barrier. */
    public static native void copyRefs(Object from, int fromOffset, Object to, int toOffset, int bytes);

    public static native void fill(Object base, int offset, int bytes, byte value);

    /** The index of the first byte that differs, or -1. */
    public static native int mismatch(Object a, int aOffset, Object b, int bOffset, int bytes);

    public static native int recordOf(Object nonNull);

    public static native Class<?> mirrorOf(int record);

    /** The record of an array class's elements, or 0 for any other class. */
    public static native int componentOf(int record);

    /** log2 of the size of an array class's elements. */
    public static native int elementShiftOf(int record);

    public static native boolean isSubtype(int record, int ofRecord);

    public static native boolean isInitialized(int record);

    /** The size of an instance, header included and rounded up to 8. */
    public static native int instanceBytesOf(int record);

    /** The length of a non-null array, or the byte length of a String. */
    public static native int length(Object array);

    /** Runs no constructor and no class initialiser, but does register a finalizer. */
    public static native Object newInstance(int record);

    /** Throws NegativeArraySizeException as {@code new} does. */
    public static native Object newArray(int arrayRecord, int length);

    /** A String of zero bytes, to be filled before anything else sees it. {@link Strings} describes the flags. */
    public static native String newString(int byteLength, int flags);

    /** Changes the static type without a check. javac adds none while T is the type that the caller needs. */
    public static native <T> T cast(Object object);

    /** A String as its own byte array. */
    public static native byte[] asBytes(Object string);

    public static native int identityHash(Object nonNull);

    /** NaN in a run that has a virtual clock. */
    public static native double hostClockMs(boolean isWallClock);

    public static native Thread currentThread();
}
