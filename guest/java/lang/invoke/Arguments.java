package java.lang.invoke;

import java.util.Arrays;

/** Edits lists of arguments or of their types, and checks what the combinators are given. */
final class Arguments {
    private Arguments() {}

    /** A copy with {@code inserted} in place of the elements from {@code start} up to {@code end}. */
    @SafeVarargs
    static <T> T[] splice(T[] list, int start, int end, T... inserted) {
        T[] result = Arrays.copyOf(list, list.length - (end - start) + inserted.length);
        System.arraycopy(inserted, 0, result, start, inserted.length);
        System.arraycopy(list, end, result, start + inserted.length, list.length - end);
        return result;
    }

    static Object[] slice(Object[] args, int start, int end) {
        Object[] result = new Object[end - start];
        System.arraycopy(args, start, result, 0, result.length);
        return result;
    }

    /** As {@link #splice}, with the result of a call that may be void. */
    static Object[] spliceResult(Object[] args, int start, int end, Class<?> type, Object result) {
        return type == void.class ? splice(args, start, end) : splice(args, start, end, new Object[] {result});
    }

    /** Whether {@code type} has all of {@code part}'s parameters at {@code position}. */
    static boolean occursAt(MethodType type, int position, MethodType part) {
        if (position < 0 || position > type.parameterCount() - part.parameterCount()) return false;
        for (int i = 0; i < part.parameterCount(); i++) {
            if (type.parameterType(position + i) != part.parameterType(i)) return false;
        }
        return true;
    }

    static void checkRange(MethodType type, int position, int count) {
        if (position < 0 || count < 0 || position > type.parameterCount() - count) {
            throw new IllegalArgumentException("no " + count + " parameters at position " + position + " of " + type);
        }
    }

    static void checkMatch(boolean matches, String roles, MethodHandle first, MethodHandle second) {
        if (!matches) {
            throw new IllegalArgumentException(roles + " types do not match: " + first.type + ", " + second.type);
        }
    }

    static Class<?> elementTypeOf(Class<?> arrayType) {
        if (!arrayType.isArray()) throw new IllegalArgumentException("not an array type: " + arrayType.getName());
        return arrayType.getComponentType();
    }
}
