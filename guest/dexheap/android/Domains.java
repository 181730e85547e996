package dexheap.android;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.vm.Raw;
import java.net.MalformedURLException;
import java.net.URL;
import java.security.AccessControlContext;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Protection domains, one for each file on a class path. Only Android 2.3 and earlier have any use for them. */
@SuppressWarnings("removal")
public final class Domains {
    public static boolean areInspected;
    public static SecurityManager securityManager;

    private Domains() {}

    /** Levels 1 to 10, told without parsing, because every run asks. */
    public static boolean isInspectedAt(String apiLevel) {
        return apiLevel.length() == 1 || apiLevel.equals("10");
    }

    /** Null for the class library, which may do anything. */
    public static synchronized ProtectionDomain of(Class<?> type) {
        ClassLoader loader = Raw.<ClassLoaderField>cast(type).classLoader;
        if (loader == null) return null;
        ProtectionDomain domain = Known.BY_CLASS.get(type);
        if (domain != null) return domain;
        String location = locationOf(type);
        if (!Known.BY_LOCATION.containsKey(location)) {
            CodeSource source = new CodeSource(location == null ? null : urlOf(location), (Certificate[]) null);
            Known.BY_LOCATION.put(location, new ProtectionDomain(source, null, loader, null));
        }
        Known.BY_CLASS.put(type, Known.BY_LOCATION.get(location));
        return Known.BY_LOCATION.get(location);
    }

    /** That of the code that made the running thread. */
    public static AccessControlContext inheritedContext() {
        return Raw.<ThreadContextField>cast(Thread.currentThread()).inheritedAccessControlContext;
    }

    private static URL urlOf(String location) {
        try {
            return new URL("file", "", location);
        } catch (MalformedURLException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    /** Null for a class that came from no file. */
    private static native String locationOf(Class<?> type);

    private static final class Known {
        static final Map<Class<?>, ProtectionDomain> BY_CLASS = new IdentityHashMap<>();
        static final Map<String, ProtectionDomain> BY_LOCATION = new HashMap<>();
    }
}

@Patch(Class.class)
final class ClassLoaderField {
    @Alias ClassLoader classLoader;
}

@Patch(Thread.class)
@SuppressWarnings("removal")
final class ThreadContextField {
    @Alias AccessControlContext inheritedAccessControlContext;
}
