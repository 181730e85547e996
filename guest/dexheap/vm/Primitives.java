package dexheap.vm;

/** Reflection's conversions between boxes: identity and widening (JLS 5.1.2). */
public final class Primitives {
    private Primitives() {}

    /** The box of exactly the primitive {@code type} that {@code box} converts to, or null if there is none. */
    public static Object widen(Object box, Class<?> type) {
        if (type == int.class) return box instanceof Integer ? box : isIntLike(box) ? (Object) intOf(box) : null;
        if (type == boolean.class) return box instanceof Boolean ? box : null;
        if (type == char.class) return box instanceof Character ? box : null;
        if (type == byte.class) return box instanceof Byte ? box : null;
        if (type == short.class) {
            return box instanceof Short ? box : box instanceof Byte narrow ? (Object) narrow.shortValue() : null;
        }
        if (type == long.class) return box instanceof Long ? box : isIntLike(box) ? (Object) (long) intOf(box) : null;
        if (box instanceof Double) return type == double.class ? box : null;
        if (!(box instanceof Float || box instanceof Long || isIntLike(box))) return null;
        Number number = box instanceof Number itself ? itself : Integer.valueOf(intOf(box));
        if (type == float.class) return number.floatValue();
        return type == double.class ? (Object) number.doubleValue() : null;
    }

    /** Null unless the letter stands for a primitive that an array can hold. */
    static Class<?> ofDescriptor(char letter) {
        Class<?>[] types = {
            boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class
        };
        int index = "ZBCSIJFD".indexOf(letter);
        return index < 0 ? null : types[index];
    }

    private static boolean isIntLike(Object box) {
        return box instanceof Integer || box instanceof Character || box instanceof Short || box instanceof Byte;
    }

    private static int intOf(Object box) {
        return box instanceof Character unit ? unit : ((Number) box).intValue();
    }
}
