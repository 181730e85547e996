package java.lang.invoke;

import dexheap.vm.Members;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;

/** A resolved field, method or constructor, and the way that a handle uses it. Nothing here checks access. */
final class Target implements MethodHandleInfo {
    final int kind;
    final Class<?> owner;
    final String name;
    final int modifiers;
    /** Null for a field. */
    final Executable executable;
    /** Null unless this is a field. */
    final Class<?> fieldType;
    final int fieldOffset;

    private Target(int kind, Class<?> owner, String name, int modifiers, Executable executable, Class<?> fieldType,
            int fieldOffset) {
        this.kind = kind;
        this.owner = owner;
        this.name = name;
        this.modifiers = modifiers;
        this.executable = executable;
        this.fieldType = fieldType;
        this.fieldOffset = fieldOffset;
    }

    static Target of(int kind, Executable executable) {
        String name = executable instanceof Constructor ? "<init>" : executable.getName();
        return new Target(kind, executable.getDeclaringClass(), name, executable.getModifiers(), executable, null, 0);
    }

    static Target of(Field field, boolean writes) {
        int kind = (writes ? REF_putField : REF_getField) + (Modifier.isStatic(field.getModifiers()) ? 1 : 0);
        return new Target(kind, field.getDeclaringClass(), field.getName(), field.getModifiers(), null, field.getType(),
                Members.offsetOf(field));
    }

    static Target field(int kind, Class<?> start, String name, Class<?> type) throws NoSuchFieldException {
        Target found = inheritedField(kind, start, Objects.requireNonNull(name), Objects.requireNonNull(type));
        if (found != null) return found;
        throw new NoSuchFieldException("no such field: " + start.getName() + "." + name + "/" + type.getName());
    }

    private static Target inheritedField(int kind, Class<?> owner, String name, Class<?> type) {
        long facts = declaredField(owner, name, type);
        if (facts >= 0) return new Target(kind, owner, name, (int) (facts >>> 32), null, type, (int) facts);
        for (Class<?> parent : owner.getInterfaces()) {
            Target found = inheritedField(kind, parent, name, type);
            if (found != null) return found;
        }
        return owner.getSuperclass() == null ? null : inheritedField(kind, owner.getSuperclass(), name, type);
    }

    /** The modifiers above the offset, or -1. Unlike reflection, this loads no other field's type. */
    private static native long declaredField(Class<?> owner, String name, Class<?> type);

    /** Resolves as JVMS 5.4.3.3 and 5.4.3.4 say. */
    static Target method(int kind, Class<?> start, String name, MethodType type) throws NoSuchMethodException {
        Objects.requireNonNull(name);
        for (Class<?> owner = start; owner != null; owner = owner.getSuperclass()) {
            Method declared = select(owner.getDeclaredMethods(), name, type);
            if (declared != null) return of(kind, declared);
        }
        Method inherited = start.isInterface() ? select(Object.class.getMethods(), name, type) : null;
        if (inherited == null) inherited = select(start.getMethods(), name, type);
        if (inherited != null) return of(kind, inherited);
        throw noSuchMethod(start, name, type);
    }

    private static Method select(Method[] methods, String name, MethodType type) {
        Class<?>[] parameterTypes = type.parameterArray();
        Method best = null;
        for (Method method : methods) {
            boolean matches = method.getName().equals(name) && method.getReturnType() == type.returnType()
                    && Arrays.equals(method.getParameterTypes(), parameterTypes);
            if (matches && (best == null || Modifier.isAbstract(best.getModifiers()))) best = method;
        }
        return best;
    }

    static Target constructor(Class<?> owner, MethodType type) throws NoSuchMethodException {
        if (type.returnType() != void.class) throw noSuchMethod(owner, "<init>", type);
        return of(REF_newInvokeSpecial, owner.getDeclaredConstructor(type.parameterArray()));
    }

    private static NoSuchMethodException noSuchMethod(Class<?> owner, String name, MethodType type) {
        return new NoSuchMethodException("no such method: " + owner.getName() + "." + name + type);
    }

    boolean takesReceiver() {
        return kind != REF_getStatic && kind != REF_putStatic && kind != REF_invokeStatic
                && kind != REF_newInvokeSpecial;
    }

    boolean writes() {
        return kind == REF_putField || kind == REF_putStatic;
    }

    VarHandle variable(Class<?> receiver, boolean writable) {
        int flags = writable ? 0 : VarHandle.READ_ONLY;
        return takesReceiver()
                ? new VarHandle(flags | VarHandle.INSTANCE_FIELD, receiver, fieldType, fieldOffset)
                : new VarHandle(flags | VarHandle.STATIC_FIELD, null, fieldType, fieldOffset);
    }

    @Override
    public int getReferenceKind() {
        return kind;
    }

    @Override
    public Class<?> getDeclaringClass() {
        return owner;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public int getModifiers() {
        return modifiers;
    }

    @Override
    public MethodType getMethodType() {
        if (executable == null) {
            return writes() ? MethodType.methodType(void.class, fieldType) : MethodType.methodType(fieldType);
        }
        Class<?> result = executable instanceof Method method ? method.getReturnType() : void.class;
        return MethodType.intern(result, executable.getParameterTypes());
    }

    @Override
    public <T extends Member> T reflectAs(Class<T> expected, MethodHandles.Lookup lookup) {
        try {
            LookupAccess.checkMember(lookup, owner, this);
            // A fresh copy, as the caller may make it accessible.
            if (executable == null) return expected.cast(owner.getDeclaredField(name));
            Target copy = kind == REF_newInvokeSpecial
                    ? constructor(owner, getMethodType()) : method(kind, owner, name, getMethodType());
            return expected.cast(copy.executable);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException(failure);
        }
    }

    @Override
    public String toString() {
        return MethodHandleInfo.toString(kind, owner, name, getMethodType());
    }
}
