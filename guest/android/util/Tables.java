package android.util;

import java.lang.reflect.Array;

/** The arrays of the sparse containers, sized as Android sizes them, so that they take the same heap. */
final class Tables {
    private static final int FIRST_GROWTH = 8;

    private Tables() {}

    /** The array also takes the padding that the allocation would waste. */
    static <A> A allocate(Class<A> arrayType, int capacity) {
        Class<?> element = arrayType.getComponentType();
        int length = capacity <= 0 || element == long.class ? capacity
                : element == boolean.class ? (capacity + 3 | 7) - 3 : capacity | 1;
        return arrayType.cast(Array.newInstance(element, length));
    }

    /** Frees the slot at the index, in this array or in a larger one. */
    @SuppressWarnings("unchecked")
    static <A> A withGap(A array, int size, int index) {
        A result = array;
        if (size == Array.getLength(array)) {
            result = (A) allocate(array.getClass(), Math.max(FIRST_GROWTH, 2 * size));
            System.arraycopy(array, 0, result, 0, index);
        }
        System.arraycopy(array, index, result, index + 1, size - index);
        return result;
    }

    static void closeGap(Object array, int size, int index) {
        System.arraycopy(array, index + 1, array, index, size - index - 1);
    }

    @SuppressWarnings("unchecked")
    static <A> A copyOf(A array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return (A) copy;
    }

    static int checkIndex(int index, int size) {
        if (index < 0 || index >= size) throw new ArrayIndexOutOfBoundsException(index);
        return index;
    }

    static String describe(Object table, Object keys, Object values, int size) {
        StringBuilder text = new StringBuilder("{");
        for (int i = 0; i < size; i++) {
            Object value = Array.get(values, i);
            text.append(i == 0 ? "" : ", ").append(Array.get(keys, i)).append('=');
            text.append(value == table ? "(this Map)" : value);
        }
        return text.append('}').toString();
    }
}
