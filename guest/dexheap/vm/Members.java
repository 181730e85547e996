package dexheap.vm;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;

/** Builds the reflected members of a class. A slot is an index into the VM's list of its fields or executables. */
public final class Members {
    // Which annotations `annotationsOf` encodes. These match src/natives/lang/annotation-table.ts.
    private static final int OF_FIELD = 0;
    private static final int OF_EXECUTABLE = 1;
    private static final int OF_PARAMETERS = 2;
    private static final int DEFAULT_VALUE = 3;
    private static final int OF_COMPONENT = 4;

    private Members() {}

    public static Field[] fields(Class<?> owner, boolean publicOnly) {
        int[] slots = fieldSlots(owner, publicOnly);
        Field[] fields = new Field[slots.length];
        for (int i = 0; i < slots.length; i++) fields[i] = field(owner, slots[i]);
        return fields;
    }

    static Field field(Class<?> owner, int slot) {
        int modifiers = fieldModifiers(owner, slot);
        boolean constant = Modifier.isFinal(modifiers) && (Modifier.isStatic(modifiers) || owner.isRecord());
        return Raw.cast(new FieldAccess(owner, fieldName(owner, slot), fieldType(owner, slot), modifiers, constant,
                slot, fieldSignature(owner, slot), annotationsOf(owner, OF_FIELD, slot)));
    }

    public static Method[] methods(Class<?> owner, boolean publicOnly) {
        int[] slots = executableSlots(owner, publicOnly, false);
        Method[] methods = new Method[slots.length];
        for (int i = 0; i < slots.length; i++) methods[i] = method(owner, slots[i]);
        return methods;
    }

    static Method method(Class<?> owner, int slot) {
        return Raw.cast(new MethodAccess(owner, methodName(owner, slot), parameterTypes(owner, slot),
                returnType(owner, slot), exceptionTypes(owner, slot), executableModifiers(owner, slot), slot,
                executableSignature(owner, slot), annotationsOf(owner, OF_EXECUTABLE, slot),
                annotationsOf(owner, OF_PARAMETERS, slot), annotationsOf(owner, DEFAULT_VALUE, slot)));
    }

    public static Constructor<?>[] constructors(Class<?> owner, boolean publicOnly) {
        int[] slots = executableSlots(owner, publicOnly, true);
        Constructor<?>[] constructors = new Constructor<?>[slots.length];
        for (int i = 0; i < slots.length; i++) constructors[i] = constructor(owner, slots[i]);
        return constructors;
    }

    /** A copy that does not share its accessor with the original. */
    public static Constructor<?> detachedCopy(Constructor<?> original) {
        return constructor(original.getDeclaringClass(), Raw.<ConstructorAccess>cast(original).slot);
    }

    static Constructor<?> constructor(Class<?> owner, int slot) {
        return Raw.cast(new ConstructorAccess(owner, parameterTypes(owner, slot), exceptionTypes(owner, slot),
                executableModifiers(owner, slot), slot, executableSignature(owner, slot),
                annotationsOf(owner, OF_EXECUTABLE, slot), annotationsOf(owner, OF_PARAMETERS, slot)));
    }

    /** Null if the dex file does not name the parameters. */
    public static Parameter[] parameters(Executable executable) {
        String[] names = parameterNames(executable);
        if (names == null) return null;
        Parameter[] parameters = new Parameter[names.length];
        for (int i = 0; i < names.length; i++) {
            parameters[i] = Raw.cast(new ParameterAccess(names[i], parameterModifiers(executable, i), executable, i));
        }
        return parameters;
    }

    public static RecordComponent[] recordComponents(Class<?> owner) {
        String[] names = componentNames(owner);
        RecordComponent[] components = new RecordComponent[names.length];
        for (int i = 0; i < names.length; i++) {
            RecordComponentAccess component = new RecordComponentAccess();
            component.clazz = owner;
            component.name = names[i];
            component.type = componentType(owner, i);
            component.signature = componentSignature(owner, i);
            component.annotations = annotationsOf(owner, OF_COMPONENT, i);
            try {
                component.accessor = owner.getDeclaredMethod(names[i]);
            } catch (NoSuchMethodException removedByShrinker) {
                component.accessor = null;
            }
            components[i] = Raw.cast(component);
        }
        return components;
    }

    /** An offset into an instance, or the absolute address of a static field. */
    public static native int offsetOf(Field field);

    /** As above, for a field that reflection may hide. */
    public static native int offsetOfNamed(Class<?> owner, String name);

    /** -1 if there is none. */
    static native int fieldSlotNamed(Class<?> owner, String name, boolean publicOnly);

    /** Of the constructors, if the name is null. */
    static native int[] executableSlotsNamed(Class<?> owner, String name, int arity, boolean publicOnly);

    private static native int[] fieldSlots(Class<?> owner, boolean publicOnly);

    private static native int fieldModifiers(Class<?> owner, int slot);

    private static native String fieldName(Class<?> owner, int slot);

    private static native Class<?> fieldType(Class<?> owner, int slot);

    private static native String fieldSignature(Class<?> owner, int slot);

    private static native int[] executableSlots(Class<?> owner, boolean publicOnly, boolean constructors);

    private static native int executableModifiers(Class<?> owner, int slot);

    private static native String methodName(Class<?> owner, int slot);

    private static native Class<?>[] parameterTypes(Class<?> owner, int slot);

    private static native Class<?> returnType(Class<?> owner, int slot);

    private static native Class<?>[] exceptionTypes(Class<?> owner, int slot);

    private static native String executableSignature(Class<?> owner, int slot);

    private static native String[] parameterNames(Executable executable);

    private static native int parameterModifiers(Executable executable, int index);

    private static native String[] componentNames(Class<?> owner);

    private static native Class<?> componentType(Class<?> owner, int index);

    private static native String componentSignature(Class<?> owner, int index);

    private static native byte[] annotationsOf(Class<?> owner, int kind, int slot);
}
