package java.lang.reflect;

import dexheap.vm.ArrayMemory;
import dexheap.vm.Classes;
import dexheap.vm.Raw;

/** Reflective access to arrays. */
public final class Array {
    private static final int MAX_DIMENSIONS = 255;

    private Array() {}

    public static Object newInstance(Class<?> componentType, int length) throws NegativeArraySizeException {
        return ArrayMemory.newArray(Classes.recordOf(componentType.arrayType()), length);
    }

    public static Object newInstance(Class<?> componentType, int... dimensions)
            throws IllegalArgumentException, NegativeArraySizeException {
        if (dimensions.length == 0 || dimensions.length > MAX_DIMENSIONS) {
            throw new IllegalArgumentException("Bad number of dimensions: " + dimensions.length);
        }
        Class<?> arrayType = componentType;
        for (int length : dimensions) {
            if (length < 0) throw new NegativeArraySizeException(Integer.toString(length));
            arrayType = arrayType.arrayType();
        }
        return allocate(Classes.recordOf(arrayType), dimensions, 0);
    }

    private static Object allocate(int arrayRecord, int[] dimensions, int depth) {
        Object array = ArrayMemory.newArray(arrayRecord, dimensions[depth]);
        if (depth + 1 < dimensions.length) {
            Object[] rows = Raw.cast(array);
            for (int i = 0; i < rows.length; i++) rows[i] = allocate(Raw.componentOf(arrayRecord), dimensions, depth + 1);
        }
        return array;
    }

    public static int getLength(Object array) throws IllegalArgumentException {
        if (!array.getClass().isArray()) throw notAnArray(array);
        return Raw.length(array);
    }

    public static Object get(Object array, int index) {
        if (array instanceof Object[] objects) return objects[index];
        if (array instanceof int[] ints) return ints[index];
        if (array instanceof byte[] bytes) return bytes[index];
        if (array instanceof long[] longs) return longs[index];
        if (array instanceof double[] doubles) return doubles[index];
        if (array instanceof char[] chars) return chars[index];
        if (array instanceof float[] floats) return floats[index];
        if (array instanceof short[] shorts) return shorts[index];
        if (array instanceof boolean[] booleans) return booleans[index];
        throw notAnArray(array);
    }

    public static boolean getBoolean(Object array, int index) {
        if (array instanceof boolean[] booleans) return booleans[index];
        throw mismatch(array);
    }

    public static byte getByte(Object array, int index) {
        if (array instanceof byte[] bytes) return bytes[index];
        throw mismatch(array);
    }

    public static char getChar(Object array, int index) {
        if (array instanceof char[] chars) return chars[index];
        throw mismatch(array);
    }

    public static short getShort(Object array, int index) {
        return array instanceof short[] shorts ? shorts[index] : getByte(array, index);
    }

    public static int getInt(Object array, int index) {
        if (array instanceof int[] ints) return ints[index];
        return array instanceof char[] chars ? chars[index] : getShort(array, index);
    }

    public static long getLong(Object array, int index) {
        return array instanceof long[] longs ? longs[index] : getInt(array, index);
    }

    public static float getFloat(Object array, int index) {
        return array instanceof float[] floats ? floats[index] : getLong(array, index);
    }

    public static double getDouble(Object array, int index) {
        if (array instanceof double[] doubles) return doubles[index];
        return array instanceof float[] floats ? floats[index] : (double) getLong(array, index);
    }

    public static void set(Object array, int index, Object value) {
        if (array instanceof Object[] objects) {
            Object checksTheIndex = objects[index];
            if (value != null && !array.getClass().getComponentType().isInstance(value)) throw mismatch(array);
            objects[index] = value;
        } else if (value instanceof Integer box) setInt(array, index, box);
        else if (value instanceof Byte box) setByte(array, index, box);
        else if (value instanceof Long box) setLong(array, index, box);
        else if (value instanceof Double box) setDouble(array, index, box);
        else if (value instanceof Character box) setChar(array, index, box);
        else if (value instanceof Float box) setFloat(array, index, box);
        else if (value instanceof Short box) setShort(array, index, box);
        else if (value instanceof Boolean box) setBoolean(array, index, box);
        else throw mismatch(array);
    }

    public static void setBoolean(Object array, int index, boolean value) {
        if (array instanceof boolean[] booleans) booleans[index] = value;
        else throw mismatch(array);
    }

    public static void setByte(Object array, int index, byte value) {
        if (array instanceof byte[] bytes) bytes[index] = value;
        else setShort(array, index, value);
    }

    public static void setChar(Object array, int index, char value) {
        if (array instanceof char[] chars) chars[index] = value;
        else setInt(array, index, value);
    }

    public static void setShort(Object array, int index, short value) {
        if (array instanceof short[] shorts) shorts[index] = value;
        else setInt(array, index, value);
    }

    public static void setInt(Object array, int index, int value) {
        if (array instanceof int[] ints) ints[index] = value;
        else setLong(array, index, value);
    }

    public static void setLong(Object array, int index, long value) {
        if (array instanceof long[] longs) longs[index] = value;
        else if (array instanceof double[] doubles) doubles[index] = value;
        else setFloat(array, index, value);
    }

    public static void setFloat(Object array, int index, float value) {
        if (array instanceof float[] floats) floats[index] = value;
        else setDouble(array, index, value);
    }

    public static void setDouble(Object array, int index, double value) {
        if (array instanceof double[] doubles) doubles[index] = value;
        else throw mismatch(array);
    }

    private static IllegalArgumentException notAnArray(Object object) {
        return new IllegalArgumentException("Not an array: " + object.getClass());
    }

    private static IllegalArgumentException mismatch(Object array) {
        if (!array.getClass().isArray()) return notAnArray(array);
        return new IllegalArgumentException("Array has incompatible type: " + array.getClass());
    }
}
