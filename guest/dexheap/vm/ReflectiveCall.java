package dexheap.vm;

import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/** What Method.invoke and Constructor.newInstance do after their access checks. */
public final class ReflectiveCall implements MethodAccessor, ConstructorAccessor {
    private static final Object[] NO_ARGUMENTS = {};

    private final Executable target;
    private final Class<?> owner;
    private final Class<?>[] parameterTypes;
    private final boolean isStatic;

    private int calls;
    /** The generated code that a hot target gets, as a hot method handle does. */
    private EntryAccess entry;

    /** {@code owner} is the class of a method's receiver, or the class that a constructor call allocates. */
    public ReflectiveCall(Executable target, Class<?> owner) {
        this.target = target;
        this.owner = owner;
        this.parameterTypes = target.getParameterTypes();
        this.isStatic = Modifier.isStatic(target.getModifiers());
    }

    @Override
    public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
        if (isStatic) Classes.ensureInitialized(owner);
        else checkReceiver(owner, receiver);
        EntryAccess generated = entry;
        boolean passesReceiver = generated != null && !isStatic;
        Object[] converted = convert(arguments, passesReceiver ? 1 : 0);
        if (passesReceiver) converted[0] = receiver;
        Object result;
        try {
            if (generated != null) return generated.call(converted);
            result = Calls.invoke(target, receiver, converted, true);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
        if (++calls == Calls.BEFORE_GENERATING) generateEntry();
        return result;
    }

    @Override
    public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
        EntryAccess generated = entry;
        boolean isOwnConstructor = target.getDeclaringClass() == owner;
        if (generated == null && !(isOwnConstructor && owner == String.class)) Classes.checkInstantiable(owner);
        Classes.ensureInitialized(owner);
        Object[] converted = convert(arguments, 0);
        Object result;
        try {
            if (generated != null) return generated.call(converted);
            result = Calls.construct(owner, (Constructor<?>) target, converted);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
        if (isOwnConstructor && ++calls == Calls.BEFORE_GENERATING) generateEntry();
        return result;
    }

    private void generateEntry() {
        String descriptor = MethodType.methodType(
                target instanceof Method method ? method.getReturnType() : void.class, parameterTypes).descriptorString();
        int kind = target instanceof Constructor ? MethodHandleInfo.REF_newInvokeSpecial
                : isStatic ? MethodHandleInfo.REF_invokeStatic : MethodHandleInfo.REF_invokeVirtual;
        String name = target instanceof Constructor ? "<init>" : target.getName();
        Class<?> generated = DirectHandleAccess.defineEntry(kind, owner, name, descriptor);
        if (generated == null) return;
        Classes.ensureInitialized(generated);
        entry = Raw.cast(Raw.newInstance(Classes.recordOf(generated)));
    }

    static Object checkReceiver(Class<?> owner, Object receiver) {
        if (owner.isInstance(receiver)) return receiver;
        if (receiver == null) throw new NullPointerException("null receiver");
        throw new IllegalArgumentException(
                "Expected receiver of type " + owner.getTypeName() + ", but got " + typeOf(receiver));
    }

    /** A private copy of the arguments, each of its exact type, after {@code room} empty elements. */
    Object[] convert(Object[] arguments, int room) {
        int count = arguments == null ? 0 : arguments.length;
        if (count != parameterTypes.length) {
            throw new IllegalArgumentException(
                    "Wrong number of arguments; expected " + parameterTypes.length + ", got " + count);
        }
        if (room + count == 0) return NO_ARGUMENTS;
        Object[] converted = new Object[room + count];
        for (int i = 0; i < count; i++) {
            Class<?> type = parameterTypes[i];
            Object given = arguments[i];
            Object value = type.isPrimitive() ? Primitives.widen(given, type) : given;
            if (type.isPrimitive() ? value == null : value != null && !type.isInstance(value)) {
                throw new IllegalArgumentException("method " + target.getDeclaringClass().getName() + "."
                        + target.getName() + " argument " + (i + 1) + " has type " + type.getTypeName() + ", got "
                        + typeOf(given));
            }
            converted[room + i] = value;
        }
        return converted;
    }

    static String typeOf(Object object) {
        return object == null ? "null" : object.getClass().getTypeName();
    }
}
