package dexheap.vm;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/** What Method.invoke and Constructor.newInstance do after their access checks. */
public final class ReflectiveCall implements MethodAccessor, ConstructorAccessor {
    private static final Object[] NO_ARGUMENTS = {};

    private final Executable target;
    private final Class<?> owner;
    private final Class<?>[] parameterTypes;

    /** {@code owner} is the class of a method's receiver, or the class that a constructor call allocates. */
    public ReflectiveCall(Executable target, Class<?> owner) {
        this.target = target;
        this.owner = owner;
        this.parameterTypes = target.getParameterTypes();
    }

    @Override
    public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
        if (Modifier.isStatic(target.getModifiers())) {
            Classes.ensureInitialized(owner);
        } else if (receiver == null) {
            throw new NullPointerException("null receiver");
        } else if (!owner.isInstance(receiver)) {
            throw new IllegalArgumentException(
                    "Expected receiver of type " + owner.getTypeName() + ", but got " + typeOf(receiver));
        }
        Object[] converted = convert(arguments);
        try {
            return Calls.invoke(target, receiver, converted, true);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    @Override
    public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
        if (owner != String.class || target.getDeclaringClass() != String.class) Classes.checkInstantiable(owner);
        Classes.ensureInitialized(owner);
        Object[] converted = convert(arguments);
        try {
            return Calls.construct(owner, (Constructor<?>) target, converted);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    Object[] convert(Object[] arguments) {
        int count = arguments == null ? 0 : arguments.length;
        if (count != parameterTypes.length) {
            throw new IllegalArgumentException(
                    "Wrong number of arguments; expected " + parameterTypes.length + ", got " + count);
        }
        if (count == 0) return NO_ARGUMENTS;
        Object[] converted = new Object[count];
        for (int i = 0; i < count; i++) {
            Class<?> type = parameterTypes[i];
            Object given = arguments[i];
            Object value = type.isPrimitive() ? Primitives.widen(given, type) : given;
            if (type.isPrimitive() ? value == null : value != null && !type.isInstance(value)) {
                throw new IllegalArgumentException("method " + target.getDeclaringClass().getName() + "."
                        + target.getName() + " argument " + (i + 1) + " has type " + type.getTypeName() + ", got "
                        + typeOf(given));
            }
            converted[i] = value;
        }
        return converted;
    }

    private static String typeOf(Object object) {
        return object == null ? "null" : object.getClass().getTypeName();
    }
}
