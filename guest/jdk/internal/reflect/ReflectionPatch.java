package jdk.internal.reflect;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Classes;
import dexheap.vm.Members;
import dexheap.vm.ReflectiveCall;
import dexheap.vm.ReflectiveField;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Set;
import jdk.internal.access.JavaLangReflectAccess;

/** The VM itself hides the members that would let reflection break its invariants, so there are no filters here. */
@Patch(value = Reflection.class, clinit = Patch.Clinit.REPLACE)
final class ReflectionPatch {
    @Alias public static Set<String> ALL_MEMBERS;

    static {
        ALL_MEMBERS = Set.of("*");
    }

    @Replace
    public static void registerFieldsToFilter(Class<?> owner, Set<String> names) {}

    @Replace
    public static void registerMethodsToFilter(Class<?> owner, Set<String> names) {}

    @Replace
    public static int getClassAccessFlags(Class<?> type) {
        return Classes.accessFlags(type);
    }

    @Replace
    public static boolean areNestMates(Class<?> first, Class<?> second) {
        return first.isNestmateOf(second);
    }
}

/** Accessors that call through the VM, where the library would generate bytecode. */
@Patch(ReflectionFactory.class)
final class ReflectionFactoryPatch {
    @Alias private JavaLangReflectAccess langReflectAccess;

    @Replace
    public MethodAccessor newMethodAccessor(Method method) {
        return new ReflectiveCall(method, method.getDeclaringClass());
    }

    @Replace
    public ConstructorAccessor newConstructorAccessor(Constructor<?> constructor) {
        return new ReflectiveCall(constructor, constructor.getDeclaringClass());
    }

    /** A constructor that allocates {@code type} but runs only its ancestor's {@code constructor}. */
    @Replace
    private Constructor<?> generateConstructor(Class<?> type, Constructor<?> constructor) {
        Constructor<?> detached = Members.detachedCopy(constructor);
        langReflectAccess.setConstructorAccessor(detached, new ReflectiveCall(constructor, type));
        detached.setAccessible(true);
        return detached;
    }

    @Replace
    private static void checkInitted() {}
}

@Patch(UnsafeFieldAccessorFactory.class)
final class FieldAccessorFactoryPatch {
    @Replace
    static FieldAccessor newFieldAccessor(Field field, boolean isReadOnly) {
        return new ReflectiveField(field, isReadOnly);
    }
}
