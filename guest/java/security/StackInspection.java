package java.security;

import dexheap.android.Domains;
import dexheap.vm.Backtrace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers protection domains up the stack, as Dalvik did up to Android 2.3. */
@SuppressWarnings("removal")
final class StackInspection {
    private static final ThreadLocal<StackInspection> CURRENT = new ThreadLocal<>();

    /** One for each running doPrivileged, innermost last. Null where it was given none. */
    private final List<AccessControlContext> contexts = new ArrayList<>();
    /** The policy is the user's code, and what it does to reach its verdict must not be checked in turn. */
    private boolean isChecking;

    static StackInspection current() {
        if (CURRENT.get() == null) CURRENT.set(new StackInspection());
        return CURRENT.get();
    }

    /** Its frame is the mark that the walk stops at. */
    <T> T runPrivileged(PrivilegedExceptionAction<T> action, AccessControlContext context) throws Exception {
        contexts.add(context);
        try {
            return action.run();
        } finally {
            contexts.remove(contexts.size() - 1);
        }
    }

    void check(Permission permission) {
        if (isChecking) return;
        ProtectionDomain[] domains = domains();
        isChecking = true;
        try {
            for (ProtectionDomain domain : domains) {
                // There are no policy files, so a domain that asks the policy gets nothing until the program sets one.
                boolean isGranted = (domain.staticPermissionsOnly() || Policy.isSet()) && domain.implies(permission);
                if (!isGranted) throw new AccessControlException("access denied " + permission, permission);
            }
        } finally {
            isChecking = false;
        }
    }

    /** As far as the caller of the innermost doPrivileged; with none, on into the thread that made this one. */
    ProtectionDomain[] domains() {
        Backtrace trace = Backtrace.ofCurrentThread();
        Set<ProtectionDomain> domains = new LinkedHashSet<>();
        boolean isPastMark = false;
        for (int depth = 0; depth < trace.size(); depth++) {
            Class<?> type = trace.classAt(depth);
            isPastMark |= type == StackInspection.class && trace.elementAt(depth).getMethodName().equals("runPrivileged");
            if (type == StackInspection.class || type == AccessController.class) continue;
            // Reflection must not lend the library's rights to its caller.
            if (type == java.lang.reflect.Method.class) continue;
            if (Domains.of(type) != null) domains.add(Domains.of(type));
            if (isPastMark) break;
        }
        AccessControlContext further = isPastMark ? contexts.get(contexts.size() - 1) : Domains.inheritedContext();
        if (further != null && further.getContext() != null) Collections.addAll(domains, further.getContext());
        return domains.toArray(new ProtectionDomain[0]);
    }
}
