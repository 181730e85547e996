package java.lang.invoke;

import java.util.Arrays;

/** Edits lists of arguments or of their types, and checks what the combinators are given. */
final class Arguments {
    private Arguments() {}

    /** A copy with {@code inserted} in place of the elements from {@code start} up to {@code end}. */
    static Object[] splice(Object[] list, int start, int end, Object... inserted) {
        Object[] result = new Object[list.length - (end - start) + inserted.length];
        copy(list, 0, result, 0, start);
        copy(inserted, 0, result, start, inserted.length);
        copy(list, end, result, start + inserted.length, list.length - end);
        return result;
    }

    static Class<?>[] spliceTypes(Class<?>[] list, int start, int end, Class<?>... inserted) {
        Object[] result = splice(list, start, end, (Object[]) inserted);
        return Arrays.copyOf(result, result.length, Class[].class);
    }

    static Object[] slice(Object[] args, int start, int end) {
        Object[] result = new Object[end - start];
        copy(args, start, result, 0, result.length);
        return result;
    }

    /** Argument lists are too short to repay the checks of System.arraycopy. */
    private static void copy(Object[] from, int fromIndex, Object[] to, int toIndex, int count) {
        for (int i = 0; i < count; i++) to[toIndex + i] = from[fromIndex + i];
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
