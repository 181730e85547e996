package java.lang.invoke;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamField;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import sun.invoke.util.BytecodeDescriptor;

/** Instances are interned, so a call site checks a handle's type with one comparison. */
public final class MethodType implements TypeDescriptor.OfMethod<Class<?>, MethodType>, Serializable {
    private static final long serialVersionUID = 292L;
    private static final ObjectStreamField[] serialPersistentFields = {};
    private static final int MAX_SLOTS = 255;
    private static final Class<?>[] NONE = {};
    private static final Map<MethodType, WeakReference<MethodType>> INTERNED = new WeakHashMap<>();

    private final Class<?> returnType;
    private final Class<?>[] parameterTypes;
    /** What a deserialised placeholder stands for. */
    private transient MethodType resolved;

    private MethodType(Class<?> returnType, Class<?>[] parameterTypes) {
        this.returnType = returnType;
        this.parameterTypes = parameterTypes;
    }

    /** Keeps the array. */
    static MethodType intern(Class<?> returnType, Class<?>[] parameterTypes) {
        int slots = 0;
        for (Class<?> type : parameterTypes) {
            if (Objects.requireNonNull(type) == void.class) {
                throw new IllegalArgumentException("parameter type cannot be void");
            }
            slots += type == long.class || type == double.class ? 2 : 1;
        }
        if (slots > MAX_SLOTS) throw new IllegalArgumentException("bad parameter count " + slots);
        MethodType type = new MethodType(Objects.requireNonNull(returnType), parameterTypes);
        synchronized (INTERNED) {
            WeakReference<MethodType> entry = INTERNED.get(type);
            MethodType known = entry == null ? null : entry.get();
            if (known != null) return known;
            INTERNED.put(type, new WeakReference<>(type));
        }
        return type;
    }

    public static MethodType methodType(Class<?> returnType, Class<?>[] parameterTypes) {
        return intern(returnType, parameterTypes.clone());
    }

    public static MethodType methodType(Class<?> returnType, List<Class<?>> parameterTypes) {
        return methodType(returnType, parameterTypes.toArray(NONE));
    }

    public static MethodType methodType(Class<?> returnType, Class<?> first, Class<?>... others) {
        return intern(returnType, Arguments.spliceTypes(others, 0, 0, first));
    }

    public static MethodType methodType(Class<?> returnType) {
        return intern(returnType, NONE);
    }

    public static MethodType methodType(Class<?> returnType, Class<?> parameterType) {
        return intern(returnType, new Class<?>[] {parameterType});
    }

    public static MethodType methodType(Class<?> returnType, MethodType parameters) {
        return intern(returnType, parameters.parameterTypes);
    }

    public static MethodType genericMethodType(int objectCount, boolean finalArray) {
        MethodType type = genericMethodType(objectCount);
        return finalArray ? type.appendParameterTypes(Object[].class) : type;
    }

    public static MethodType genericMethodType(int objectCount) {
        if (objectCount > MAX_SLOTS) throw new IllegalArgumentException("bad parameter count " + objectCount);
        return methodType(Object.class, Collections.nCopies(objectCount, Object.class));
    }

    public static MethodType fromMethodDescriptorString(String descriptor, ClassLoader loader) {
        if (!descriptor.startsWith("(") || descriptor.indexOf(')') < 0 || descriptor.indexOf('.') >= 0) {
            throw new IllegalArgumentException("not a method descriptor: " + descriptor);
        }
        if (loader == null) loader = ClassLoader.getSystemClassLoader();
        List<Class<?>> types = BytecodeDescriptor.parseMethod(descriptor, loader);
        return methodType(types.get(types.size() - 1), types.subList(0, types.size() - 1));
    }

    /** Puts {@code types} in place of the parameters from {@code start} up to {@code end}. */
    MethodType replaceParameterTypes(int start, int end, Class<?>... types) {
        Objects.checkFromToIndex(start, end, parameterTypes.length);
        return intern(returnType, Arguments.spliceTypes(parameterTypes, start, end, types));
    }

    @Override
    public MethodType changeParameterType(int index, Class<?> type) {
        return replaceParameterTypes(index, index + 1, type);
    }

    @Override
    public MethodType insertParameterTypes(int index, Class<?>... types) {
        return replaceParameterTypes(index, index, types);
    }

    public MethodType insertParameterTypes(int index, List<Class<?>> types) {
        return insertParameterTypes(index, types.toArray(NONE));
    }

    public MethodType appendParameterTypes(Class<?>... types) {
        return insertParameterTypes(parameterTypes.length, types);
    }

    public MethodType appendParameterTypes(List<Class<?>> types) {
        return insertParameterTypes(parameterTypes.length, types);
    }

    @Override
    public MethodType dropParameterTypes(int start, int end) {
        return replaceParameterTypes(start, end);
    }

    @Override
    public MethodType changeReturnType(Class<?> type) {
        return intern(type, parameterTypes);
    }

    public boolean hasPrimitives() {
        return wrap() != this;
    }

    public boolean hasWrappers() {
        return unwrap() != this;
    }

    public MethodType erase() {
        return map(type -> type.isPrimitive() ? type : Object.class);
    }

    public MethodType generic() {
        return genericMethodType(parameterTypes.length);
    }

    public MethodType wrap() {
        return map(Conversions::wrapperOf);
    }

    public MethodType unwrap() {
        return map(type -> type == Void.class ? type : Conversions.primitiveOf(type))
                .changeReturnType(Conversions.primitiveOf(returnType));
    }

    private MethodType map(UnaryOperator<Class<?>> change) {
        Class<?>[] changed = new Class<?>[parameterTypes.length];
        for (int i = 0; i < changed.length; i++) changed[i] = change.apply(parameterTypes[i]);
        return intern(change.apply(returnType), changed);
    }

    @Override
    public Class<?> parameterType(int index) {
        return parameterTypes[index];
    }

    @Override
    public int parameterCount() {
        return parameterTypes.length;
    }

    @Override
    public Class<?> returnType() {
        return returnType;
    }

    @Override
    public List<Class<?>> parameterList() {
        return Collections.unmodifiableList(Arrays.asList(parameterArray()));
    }

    public Class<?> lastParameterType() {
        return parameterTypes.length == 0 ? void.class : parameterTypes[parameterTypes.length - 1];
    }

    @Override
    public Class<?>[] parameterArray() {
        return parameterTypes.clone();
    }

    @Override
    public boolean equals(Object other) {
        return this == other || other instanceof MethodType that && returnType == that.returnType
                && Arrays.equals(parameterTypes, that.parameterTypes);
    }

    @Override
    public int hashCode() {
        int hash = 31 + returnType.hashCode();
        for (Class<?> type : parameterTypes) hash = 31 * hash + type.hashCode();
        return hash;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",", "(", ")" + returnType.getSimpleName());
        for (Class<?> type : parameterTypes) text.add(type.getSimpleName());
        return text.toString();
    }

    public String toMethodDescriptorString() {
        return BytecodeDescriptor.unparseMethod(returnType, parameterTypes);
    }

    @Override
    public String descriptorString() {
        return toMethodDescriptorString();
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        out.writeObject(returnType);
        out.writeObject(parameterArray());
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        resolved = methodType((Class<?>) in.readObject(), (Class<?>[]) in.readObject());
    }

    private Object readResolve() {
        return resolved;
    }
}
