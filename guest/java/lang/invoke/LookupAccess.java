package java.lang.invoke;

import static java.lang.invoke.MethodHandleInfo.REF_invokeSpecial;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;

import dexheap.vm.Classes;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Modifier;
import jdk.internal.reflect.Reflection;

/** What a Lookup may reach (JVMS 5.4.4, limited by its modes), and the handles that it gets. */
final class LookupAccess {
    private LookupAccess() {}

    static boolean samePackage(Class<?> a, Class<?> b) {
        return a.getClassLoader() == b.getClassLoader() && a.getPackageName().equals(b.getPackageName());
    }

    static Class<?> outermost(Class<?> type) {
        while (type.getEnclosingClass() != null) type = type.getEnclosingClass();
        return type;
    }

    static boolean reaches(Lookup lookup, Class<?> type) {
        if (lookup.modes == 0) return false;
        if (type == lookup.lookupClass && lookup.has(Lookup.PACKAGE)) return true;
        while (type.isArray()) type = type.getComponentType();
        if (type.isPrimitive() || Modifier.isPublic(Reflection.getClassAccessFlags(type))) return true;
        return lookup.has(Lookup.PACKAGE) && samePackage(type, lookup.lookupClass);
    }

    static void checkClass(Lookup lookup, Class<?> type) throws IllegalAccessException {
        if (!reaches(lookup, type)) {
            throw new IllegalAccessException("class is not accessible: " + type + ", from " + lookup);
        }
    }

    /** Answers with the type that a receiver must have: a protected member is usable only on the caller's own kind. */
    static Class<?> checkMember(Lookup lookup, Class<?> named, Target target) throws IllegalAccessException {
        int modifiers = target.modifiers;
        if (target.kind != REF_newInvokeSpecial && Modifier.isStatic(modifiers) == target.takesReceiver()) {
            throw refusal(lookup, target, target.takesReceiver() ? "member is static" : "member is not static");
        }
        if (lookup.modes == Lookup.TRUSTED) return named;
        checkClass(lookup, named);
        Class<?> caller = lookup.lookupClass;
        if (Modifier.isPublic(modifiers) || named.isArray() && target.name.equals("clone")) return named;
        if (Modifier.isPrivate(modifiers)) {
            if (lookup.has(Lookup.PRIVATE) && (caller == target.owner || caller.isNestmateOf(target.owner))) {
                return named;
            }
            throw refusal(lookup, target, "member is private");
        }
        if (lookup.has(Lookup.PACKAGE) && samePackage(caller, target.owner)) return named;
        if (!Modifier.isProtected(modifiers)) throw refusal(lookup, target, "member is private to package");
        boolean inherited = lookup.has(Lookup.PROTECTED) && target.kind != REF_newInvokeSpecial
                && target.owner.isAssignableFrom(caller);
        if (inherited && (!target.takesReceiver() || caller.isAssignableFrom(named))) return named;
        if (inherited && named.isAssignableFrom(caller)) return caller;
        throw refusal(lookup, target, "member is protected");
    }

    static MethodHandle handle(Lookup lookup, Class<?> named, Target target) throws IllegalAccessException {
        Class<?> receiver = checkMember(lookup, named, target);
        if (target.writes() && Modifier.isFinal(target.modifiers)) {
            boolean permitted = lookup.modes == Lookup.TRUSTED && target.takesReceiver() && !target.owner.isRecord();
            if (!permitted) throw refusal(lookup, target, "final field has no write access");
        }
        if (target.owner == MethodHandles.class && target.name.equals("lookup")) {
            if (!lookup.has(Lookup.ORIGINAL)) throw refusal(lookup, target, "method is caller-sensitive");
            return MethodHandles.constant(Lookup.class, lookup);
        }
        return DirectHandle.of(target, receiver);
    }

    /** As invoke-super in {@code caller}: the nearest implementation above it, whichever ancestor is named. */
    static MethodHandle special(Lookup lookup, Class<?> named, String name, MethodType type, Class<?> caller)
            throws NoSuchMethodException, IllegalAccessException {
        boolean ownCall = lookup.has(Lookup.PRIVATE) && (caller == lookup.lookupClass || named.isInterface());
        if (lookup.modes != Lookup.TRUSTED && !ownCall || !named.isAssignableFrom(caller)) {
            throw new IllegalAccessException("no private access for invokespecial: " + caller + ", from " + lookup);
        }
        Target target = Target.method(REF_invokeSpecial, named, name, type);
        checkMember(lookup, named, target);
        if (named != caller && !named.isInterface() && !caller.isInterface() && !Modifier.isPrivate(target.modifiers)) {
            target = Target.method(REF_invokeSpecial, caller.getSuperclass(), name, type);
            checkMember(lookup, named, target);
        }
        if (Modifier.isAbstract(target.modifiers)) throw refusal(lookup, target, "method is abstract");
        return DirectHandle.of(target, caller);
    }

    static VarHandle variable(Lookup lookup, Class<?> named, Target target) throws IllegalAccessException {
        Class<?> receiver = checkMember(lookup, named, target);
        if (!target.takesReceiver()) Classes.ensureInitialized(target.owner);
        return target.variable(receiver, !Modifier.isFinal(target.modifiers));
    }

    private static IllegalAccessException refusal(Lookup lookup, Target target, String reason) {
        return new IllegalAccessException(reason + ": " + target + ", from " + lookup);
    }
}
