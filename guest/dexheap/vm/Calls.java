package dexheap.vm;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;

/**
 * Calls a reflected method without checks. The receiver and every argument must already have the declared type,
 * a primitive as exactly its own box, in an array that no other thread can change.
 */
public final class Calls {
    /** About as many calls through the VM as cost one generated class. */
    public static final int BEFORE_GENERATING = 500;

    private Calls() {}

    /** Answers with the boxed result, or null for void. Whatever the callee throws passes through. */
    public static Object invoke(Executable target, Object receiver, Object[] arguments, boolean virtual)
            throws Throwable {
        Class<?> type = target instanceof Method method ? method.getReturnType() : void.class;
        if (!type.isPrimitive()) return callObject(target, receiver, arguments, virtual);
        if (type == void.class) {
            callVoid(target, receiver, arguments, virtual);
            return null;
        }
        if (type == long.class) return callLong(target, receiver, arguments, virtual);
        if (type == double.class) return callDouble(target, receiver, arguments, virtual);
        if (type == float.class) return callFloat(target, receiver, arguments, virtual);
        int result = callInt(target, receiver, arguments, virtual);
        if (type == int.class) return result;
        if (type == boolean.class) return result != 0;
        if (type == char.class) return (char) result;
        if (type == byte.class) return (byte) result;
        return (short) result;
    }

    public static Object construct(Constructor<?> constructor, Object[] arguments) throws Throwable {
        return construct(constructor.getDeclaringClass(), constructor, arguments);
    }

    /** Allocates {@code type} and runs {@code constructor}, its own or an ancestor's, on it. */
    static Object construct(Class<?> type, Constructor<?> constructor, Object[] arguments) throws Throwable {
        // A string's constructors are static factories.
        if (constructor.getDeclaringClass() == String.class) return callObject(constructor, null, arguments, false);
        Object instance = Classes.allocate(type);
        callVoid(constructor, instance, arguments, false);
        return instance;
    }

    private static native void callVoid(Executable target, Object receiver, Object[] arguments, boolean virtual);

    private static native int callInt(Executable target, Object receiver, Object[] arguments, boolean virtual);

    private static native long callLong(Executable target, Object receiver, Object[] arguments, boolean virtual);

    private static native float callFloat(Executable target, Object receiver, Object[] arguments, boolean virtual);

    private static native double callDouble(Executable target, Object receiver, Object[] arguments, boolean virtual);

    private static native Object callObject(Executable target, Object receiver, Object[] arguments, boolean virtual);
}
