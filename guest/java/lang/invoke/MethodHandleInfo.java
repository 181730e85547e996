package java.lang.invoke;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;

public interface MethodHandleInfo {
    int REF_getField = 1;
    int REF_getStatic = 2;
    int REF_putField = 3;
    int REF_putStatic = 4;
    int REF_invokeVirtual = 5;
    int REF_invokeStatic = 6;
    int REF_invokeSpecial = 7;
    int REF_newInvokeSpecial = 8;
    int REF_invokeInterface = 9;

    int getReferenceKind();

    Class<?> getDeclaringClass();

    String getName();

    MethodType getMethodType();

    <T extends Member> T reflectAs(Class<T> expected, MethodHandles.Lookup lookup);

    int getModifiers();

    default boolean isVarArgs() {
        // On a method, the bit that makes a field transient means varargs.
        return getReferenceKind() > REF_putStatic && Modifier.isTransient(getModifiers());
    }

    static String referenceKindToString(int kind) {
        if (kind < REF_getField || kind > REF_invokeInterface) {
            throw new IllegalArgumentException("invalid reference kind: " + kind);
        }
        return List.of("getField", "getStatic", "putField", "putStatic", "invokeVirtual", "invokeStatic",
                "invokeSpecial", "newInvokeSpecial", "invokeInterface").get(kind - 1);
    }

    static String toString(int kind, Class<?> owner, String name, MethodType type) {
        return referenceKindToString(kind) + " " + owner.getName() + "." + Objects.requireNonNull(name) + ":"
                + type.toString();
    }
}
