package java.lang.reflect;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Classes;
import dexheap.vm.Members;
import dexheap.vm.Raw;
import jdk.internal.reflect.FieldAccessor;
import jdk.internal.reflect.MethodAccessor;
import jdk.internal.reflect.Reflection;

@Patch(Executable.class)
abstract class ExecutablePatch {
    @Replace
    private Parameter[] getParameters0() {
        return Members.parameters(Raw.cast(this));
    }

    /** Dex files carry no type annotations. */
    @Replace
    byte[] getTypeAnnotationBytes0() {
        return null;
    }
}

// Finding the caller takes a walk of the stack, so these skip it where any caller would pass.

@Patch(AccessibleObject.class)
class AccessibleObjectPatch {
    @Alias boolean override;

    final boolean needsAccessCheck(Class<?> owner, int modifiers) {
        return !override && !Modifier.isPublic(modifiers & Classes.accessFlags(owner));
    }

    @Alias
    final native void checkAccess(Class<?> caller, Class<?> owner, Class<?> receiverType, int modifiers)
            throws IllegalAccessException;
}

@Patch(Method.class)
final class MethodPatch {
    @Alias private Class<?> clazz;
    @Alias private int modifiers;
    @Alias private volatile MethodAccessor methodAccessor;

    @Alias
    private native MethodAccessor acquireMethodAccessor();

    @Replace
    public Object invoke(Object receiver, Object... arguments) throws IllegalAccessException, InvocationTargetException {
        AccessibleObjectPatch self = Raw.cast(this);
        if (self.needsAccessCheck(clazz, modifiers)) {
            Class<?> receiverType = Modifier.isStatic(modifiers) ? null : receiver.getClass();
            self.checkAccess(Reflection.getCallerClass(), clazz, receiverType, modifiers);
        }
        MethodAccessor known = methodAccessor;
        return (known != null ? known : acquireMethodAccessor()).invoke(receiver, arguments);
    }
}

@Patch(Constructor.class)
final class ConstructorPatch {
    @Alias private Class<?> clazz;
    @Alias private int modifiers;

    @Alias
    native Object newInstanceWithCaller(Object[] arguments, boolean checksAccess, Class<?> caller);

    @Replace
    public Object newInstance(Object... arguments)
            throws InstantiationException, IllegalAccessException, InvocationTargetException {
        boolean checksAccess = Raw.<AccessibleObjectPatch>cast(this).needsAccessCheck(clazz, modifiers);
        return newInstanceWithCaller(arguments, checksAccess, checksAccess ? Reflection.getCallerClass() : null);
    }
}

@Patch(Field.class)
final class FieldPatch {
    @Alias private Class<?> clazz;
    @Alias private int modifiers;

    @Alias
    private native void checkAccess(Class<?> caller, Object receiver) throws IllegalAccessException;

    @Alias
    private native FieldAccessor getFieldAccessor(Object receiver) throws IllegalAccessException;

    @Replace
    public Object get(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).get(receiver);
    }

    @Replace
    public void set(Object receiver, Object value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).set(receiver, value);
    }

    @Replace
    public boolean getBoolean(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).getBoolean(receiver);
    }

    @Replace
    public void setBoolean(Object receiver, boolean value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).setBoolean(receiver, value);
    }

    @Replace
    public byte getByte(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).getByte(receiver);
    }

    @Replace
    public void setByte(Object receiver, byte value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).setByte(receiver, value);
    }

    @Replace
    public char getChar(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).getChar(receiver);
    }

    @Replace
    public void setChar(Object receiver, char value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).setChar(receiver, value);
    }

    @Replace
    public short getShort(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).getShort(receiver);
    }

    @Replace
    public void setShort(Object receiver, short value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).setShort(receiver, value);
    }

    @Replace
    public int getInt(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).getInt(receiver);
    }

    @Replace
    public void setInt(Object receiver, int value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).setInt(receiver, value);
    }

    @Replace
    public long getLong(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).getLong(receiver);
    }

    @Replace
    public void setLong(Object receiver, long value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).setLong(receiver, value);
    }

    @Replace
    public float getFloat(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).getFloat(receiver);
    }

    @Replace
    public void setFloat(Object receiver, float value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).setFloat(receiver, value);
    }

    @Replace
    public double getDouble(Object receiver) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        return getFieldAccessor(receiver).getDouble(receiver);
    }

    @Replace
    public void setDouble(Object receiver, double value) throws IllegalAccessException {
        if (needsAccessCheck()) checkAccess(Reflection.getCallerClass(), receiver);
        getFieldAccessor(receiver).setDouble(receiver, value);
    }

    /** Android's own. For a static field it is an address. */
    public int getOffset() {
        return Members.offsetOf(Raw.cast(this));
    }

    private boolean needsAccessCheck() {
        return Raw.<AccessibleObjectPatch>cast(this).needsAccessCheck(clazz, modifiers);
    }

    @Replace
    private byte[] getTypeAnnotationBytes0() {
        return null;
    }
}
