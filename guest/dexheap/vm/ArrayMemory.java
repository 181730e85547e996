package dexheap.vm;

/** Bulk operations on arrays, and the checks that make them safe. */
public final class ArrayMemory {
    /** Offset of element 0, unless elements take 8 bytes. */
    public static final int DATA = 12;

    public static final int WIDE_DATA = 16;

    private ArrayMemory() {}

    public static int dataOffset(int elementShift) {
        return elementShift == 3 ? WIDE_DATA : DATA;
    }

    /** Whether both ranges lie inside their arrays. */
    public static boolean fits(Object source, int from, Object target, int to, int length) {
        return (from | to | length) >= 0 && length <= Raw.length(source) - from && length <= Raw.length(target) - to;
    }

    public static void copyBytes(byte[] source, int from, byte[] target, int to, int length) {
        if ((from | to | length) < 0 || length > source.length - from || length > target.length - to) {
            throw outOfBounds(source, from, target, to, length);
        }
        Raw.copy(source, DATA + from, target, DATA + to, length);
    }

    /** Copies a checked range into an array that can hold every element of the source. */
    public static void copyUnchecked(Object source, int from, Object target, int to, int length) {
        if (target instanceof Object[]) {
            Raw.copyRefs(source, DATA + (from << 2), target, DATA + (to << 2), length << 2);
        } else {
            int shift = Raw.elementShiftOf(Raw.recordOf(target));
            int data = dataOffset(shift);
            Raw.copy(source, data + (from << shift), target, data + (to << shift), length << shift);
        }
    }

    /** System.arraycopy for arrays of different classes, and all its failures. */
    public static void copyMixed(Object source, int from, Object target, int to, int length) {
        if (source == null) throw new NullPointerException("src == null");
        if (target == null) throw new NullPointerException("dst == null");
        int sourceRecord = Raw.recordOf(source);
        int targetRecord = Raw.recordOf(target);
        if (Raw.componentOf(sourceRecord) == 0) throw notAnArray("source", source);
        if (Raw.componentOf(targetRecord) == 0) throw notAnArray("destination", target);
        if (sourceRecord != targetRecord && !(source instanceof Object[] && target instanceof Object[])) {
            throw new ArrayStoreException("Incompatible types: src=" + typeOf(source) + ", dst=" + typeOf(target));
        }
        if (!fits(source, from, target, to, length)) throw outOfBounds(source, from, target, to, length);
        if (Raw.isSubtype(sourceRecord, targetRecord)) {
            copyUnchecked(source, from, target, to, length);
            return;
        }
        int component = Raw.componentOf(targetRecord);
        for (int i = 0; i < length; i++) {
            Object element = Raw.getRef(source, DATA + (from + i << 2));
            if (element != null && !Raw.isSubtype(Raw.recordOf(element), component)) {
                throw new ArrayStoreException("source[" + (from + i) + "] of type " + typeOf(element)
                        + " cannot be stored in destination array of type " + typeOf(target));
            }
            Raw.putRef(target, DATA + (to + i << 2), element);
        }
    }

    /** An array of the same class as {@code source}, cut or padded to {@code length}. */
    public static Object resized(Object source, int length) {
        Object copy = newArray(Raw.recordOf(source), length);
        copyUnchecked(source, 0, copy, 0, Math.min(length, Raw.length(source)));
        return copy;
    }

    public static Object newArray(int arrayRecord, int length) {
        if (length < 0) throw new NegativeArraySizeException(Integer.toString(length));
        return Raw.newArray(arrayRecord, length);
    }

    private static String typeOf(Object object) {
        return object.getClass().getTypeName();
    }

    private static ArrayStoreException notAnArray(String role, Object object) {
        return new ArrayStoreException(role + " of type " + typeOf(object) + " is not an array");
    }

    private static RuntimeException outOfBounds(Object source, int from, Object target, int to, int length) {
        return new ArrayIndexOutOfBoundsException("src.length=" + Raw.length(source) + " srcPos=" + from
                + " dst.length=" + Raw.length(target) + " dstPos=" + to + " length=" + length);
    }
}
