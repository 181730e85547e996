package java.lang.invoke;

import dexheap.vm.Primitives;

/**
 * The conversions of {@code asType} and {@code explicitCastArguments}, on values that hold a primitive in its own box.
 */
final class Conversions {
    private Conversions() {}

    /** The first letter of the type's descriptor, with 'L' for arrays too. */
    static char letterOf(Class<?> type) {
        if (type == int.class) return 'I';
        if (type == long.class) return 'J';
        if (!type.isPrimitive()) return 'L';
        if (type == boolean.class) return 'Z';
        if (type == double.class) return 'D';
        if (type == float.class) return 'F';
        if (type == byte.class) return 'B';
        if (type == char.class) return 'C';
        return type == short.class ? 'S' : 'V';
    }

    static int sizeShiftOf(char letter) {
        return switch (letter) {
            case 'Z', 'B' -> 0;
            case 'C', 'S' -> 1;
            case 'J', 'D' -> 3;
            default -> 2;
        };
    }

    static Class<?> wrapperOf(Class<?> type) {
        return type == void.class ? Void.class : type.isPrimitive() ? zeroOf(type).getClass() : type;
    }

    /** The primitive type that {@code type} boxes, or else {@code type}. */
    static Class<?> primitiveOf(Class<?> type) {
        for (Class<?> primitive : Types.PRIMITIVES) {
            if (wrapperOf(primitive) == type) return primitive;
        }
        return type == Void.class ? void.class : type;
    }

    static Object zeroOf(Class<?> type) {
        return type.isPrimitive() && type != void.class ? cast(0, letterOf(type)) : null;
    }

    static void checkExact(MethodType type, MethodType site) {
        if (type != site) throw new WrongMethodTypeException("expected " + type + " but found " + site);
    }

    /** Whether something of {@code type} may be called as {@code site}. */
    static boolean isConvertible(MethodType type, MethodType site) {
        if (type.parameterCount() != site.parameterCount()) return false;
        for (int i = 0; i < type.parameterCount(); i++) {
            if (!isConvertible(site.parameterType(i), type.parameterType(i))) return false;
        }
        return isConvertible(type.returnType(), site.returnType());
    }

    static void checkConvertible(MethodType type, MethodType site, Object handle) {
        if (!isConvertible(type, site)) throw new WrongMethodTypeException("cannot convert " + handle + " to " + site);
    }

    private static boolean isConvertible(Class<?> from, Class<?> to) {
        if (from == to || from == void.class || to == void.class) return true;
        if (!to.isPrimitive()) return !from.isPrimitive() || to.isAssignableFrom(wrapperOf(from));
        // A supertype of the box may turn out to hold one.
        if (from.isAssignableFrom(wrapperOf(to))) return true;
        Class<?> primitive = primitiveOf(from);
        return primitive.isPrimitive() && Primitives.widen(zeroOf(primitive), to) != null;
    }

    static void convertArguments(Object[] args, MethodType from, MethodType to, boolean explicit) {
        for (int i = 0; i < args.length; i++) {
            args[i] = convert(args[i], from.parameterType(i), to.parameterType(i), explicit);
        }
    }

    static Object convert(Object value, Class<?> from, Class<?> to, boolean explicit) {
        if (from == to) return value;
        if (from == void.class || to == void.class) return zeroOf(to);
        if (!to.isPrimitive()) return explicit && to.isInterface() && !from.isPrimitive() ? value : to.cast(value);
        if (explicit) return value == null ? zeroOf(to) : cast(numberOf(value), letterOf(to));
        if (value == null) {
            throw new NullPointerException("Expected to unbox a '" + to + "' primitive type but got null");
        }
        Object widened = Primitives.widen(value, to);
        if (widened != null) return widened;
        throw new ClassCastException("Cannot cast " + value.getClass().getName() + " to " + wrapperOf(to).getName());
    }

    static Number numberOf(Object box) {
        if (box instanceof Character unit) return (int) unit;
        if (box instanceof Boolean truth) return truth ? 1 : 0;
        return (Number) box;
    }

    /** A primitive cast; a boolean is the lowest bit. */
    static Object cast(Number number, char letter) {
        switch (letter) {
            case 'Z':
                return (number.byteValue() & 1) != 0;
            case 'B':
                return number.byteValue();
            case 'C':
                return (char) number.intValue();
            case 'S':
                return number.shortValue();
            case 'I':
                return number.intValue();
            case 'J':
                return number.longValue();
            case 'F':
                return number.floatValue();
            default:
                return number.doubleValue();
        }
    }

    /** Apart, so that making a VarHandle initialises no class. */
    private static final class Types {
        static final Class<?>[] PRIMITIVES = {
            int.class, long.class, double.class, float.class, boolean.class, char.class, byte.class, short.class
        };
    }
}
