package java.lang;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.NamedMembers;
import dexheap.vm.Raw;
import java.lang.PublicMethods.MethodList;
import java.lang.ref.SoftReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.StringJoiner;
import jdk.internal.reflect.ReflectionFactory;

/** Finds one member through {@link NamedMembers}, where the library would build them all. */
@Patch(Class.class)
final class ClassLookupPatch {
    private transient SoftReference<NamedMembers> namedMembers;

    private NamedMembers named() {
        NamedMembers known = namedMembers == null ? null : namedMembers.get();
        if (known == null) namedMembers = new SoftReference<>(known = new NamedMembers(Raw.cast(this)));
        return known;
    }

    private static int arityOf(Class<?>[] types) {
        return types == null ? 0 : types.length;
    }

    private static ClassLookupPatch lookupOf(Class<?> type) {
        return Raw.cast(type);
    }

    @Replace
    public Field getDeclaredField(String name) throws NoSuchFieldException {
        Field field = named().field(Objects.requireNonNull(name), false);
        if (field == null) throw new NoSuchFieldException(name);
        return getReflectionFactory().copyField(field);
    }

    @Replace
    private Field getField0(String name) {
        Field field = named().field(name, true);
        for (Class<?> type : getInterfaces(false)) {
            if (field == null) field = lookupOf(type).getField0(name);
        }
        return field != null || getSuperclass() == null ? field : lookupOf(getSuperclass()).getField0(name);
    }

    @Replace
    public Method getDeclaredMethod(String name, Class<?>... types) throws NoSuchMethodException {
        Method method = searchMethods(named().methods(Objects.requireNonNull(name), arityOf(types), false), name, types);
        if (method == null) throw new NoSuchMethodException(methodToString(name, types));
        return getReflectionFactory().copyMethod(method);
    }

    /** A class's own method hides all that it inherits; an interface's static methods are not inherited. */
    @Replace
    private MethodList getMethodsRecursive(String name, Class<?>[] types, boolean withStatic) {
        MethodList own = MethodList.filter(named().methods(name, types.length, true), name, types, withStatic);
        if (own != null) return own;
        Class<?> parent = getSuperclass();
        MethodList inherited = parent == null ? null : lookupOf(parent).getMethodsRecursive(name, types, withStatic);
        for (Class<?> type : getInterfaces(false)) {
            inherited = MethodList.merge(inherited, lookupOf(type).getMethodsRecursive(name, types, false));
        }
        return inherited;
    }

    @Replace
    private Constructor<?> getConstructor0(Class<?>[] types, int which) throws NoSuchMethodException {
        for (Constructor<?> candidate : named().constructors(arityOf(types), which == Member.PUBLIC)) {
            if (arrayContentsEq(types, candidate.getParameterTypes())) return candidate;
        }
        throw new NoSuchMethodException(methodToString("<init>", types));
    }

    @Alias
    public native Class<?> getSuperclass();

    @Alias
    private native Class<?>[] getInterfaces(boolean copies);

    @Alias
    public native String getName();

    /** Without streams, which any lookup would otherwise bring into a release build. */
    @Replace
    private String methodToString(String name, Class<?>[] types) {
        StringJoiner text = new StringJoiner(",", getName() + '.' + name + '(', ")");
        for (int i = 0; i < arityOf(types); i++) text.add(types[i] == null ? "null" : types[i].getName());
        return text.toString();
    }

    @Alias
    private static native Method searchMethods(Method[] methods, String name, Class<?>[] types);

    @Alias
    private static native boolean arrayContentsEq(Object[] first, Object[] second);

    @Alias
    private static native ReflectionFactory getReflectionFactory();
}
