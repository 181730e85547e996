package java.security;

import dexheap.android.Domains;
import java.util.Objects;

/** Up to Android 2.3 this inspects the stack. Since then a privileged action simply runs, and all is granted. */
@SuppressWarnings("removal")
public final class AccessController {
    private AccessController() {}

    public static <T> T doPrivileged(PrivilegedAction<T> action) {
        return Domains.areInspected ? doPrivileged(action, null) : action.run();
    }

    public static <T> T doPrivileged(PrivilegedAction<T> action, AccessControlContext context) {
        if (!Domains.areInspected) return action.run();
        try {
            return doPrivileged((PrivilegedExceptionAction<T>) action::run, context);
        } catch (PrivilegedActionException undeclared) {
            throw new IllegalStateException(undeclared.getCause());
        }
    }

    public static <T> T doPrivileged(PrivilegedAction<T> action, AccessControlContext context, Permission... limits) {
        return doPrivileged(action, context);
    }

    public static <T> T doPrivilegedWithCombiner(PrivilegedAction<T> action) {
        return doPrivileged(action);
    }

    public static <T> T doPrivilegedWithCombiner(
            PrivilegedAction<T> action, AccessControlContext context, Permission... limits) {
        return doPrivileged(action, context);
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action, AccessControlContext context)
            throws PrivilegedActionException {
        try {
            return Domains.areInspected ? StackInspection.current().runPrivileged(action, context) : action.run();
        } catch (RuntimeException unchecked) {
            throw unchecked;
        } catch (Exception checked) {
            throw new PrivilegedActionException(checked);
        }
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        return doPrivileged(action, null);
    }

    public static <T> T doPrivileged(
            PrivilegedExceptionAction<T> action, AccessControlContext context, Permission... limits)
            throws PrivilegedActionException {
        return doPrivileged(action, context);
    }

    public static <T> T doPrivilegedWithCombiner(PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        return doPrivileged(action);
    }

    public static <T> T doPrivilegedWithCombiner(
            PrivilegedExceptionAction<T> action, AccessControlContext context, Permission... limits)
            throws PrivilegedActionException {
        return doPrivileged(action, context);
    }

    public static AccessControlContext getContext() {
        return Domains.areInspected ? new AccessControlContext(StackInspection.current().domains()) : Unrestricted.CONTEXT;
    }

    static AccessControlContext getInheritedAccessControlContext() {
        return null;
    }

    public static void checkPermission(Permission permission) {
        Objects.requireNonNull(permission);
        if (Domains.areInspected) StackInspection.current().check(permission);
    }

    private static final class Unrestricted {
        static final AccessControlContext CONTEXT = new AccessControlContext(null, true);
    }
}
