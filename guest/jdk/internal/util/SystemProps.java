package jdk.internal.util;

import dexheap.vm.Vm;
import java.util.HashMap;
import java.util.Map;

/** The system properties: Android's, wherever libraries read them to detect it, then the user's. */
public final class SystemProps {
    private static final String[] DEFAULTS = {
        "file.encoding", "UTF-8",
        "file.separator", "/",
        "java.class.path", ".",
        "java.class.version", "50.0",
        "java.home", "/system/java",
        "java.io.tmpdir", "/data/local/tmp",
        "java.library.path", "/system/lib64",
        "java.runtime.name", "Android Runtime",
        "java.runtime.version", "0.9",
        "java.specification.name", "Dalvik Core Library",
        "java.specification.vendor", "The Android Project",
        "java.specification.version", "0.9",
        "java.vendor", "The Android Project",
        "java.vendor.url", "http://www.android.com/",
        "java.version", "0",
        "java.vm.name", "Dalvik",
        "java.vm.specification.name", "Dalvik Virtual Machine Specification",
        "java.vm.specification.vendor", "The Android Project",
        "java.vm.specification.version", "0.9",
        "java.vm.vendor", "The Android Project",
        "java.vm.version", "2.1.0",
        "line.separator", "\n",
        "native.encoding", "UTF-8",
        "os.arch", "aarch64",
        "os.name", "Linux",
        "os.version", "6.1",
        "path.separator", ":",
        "sun.jnu.encoding", "UTF-8",
        "user.country", "US",
        "user.dir", "/data/local/tmp",
        "user.home", "",
        "user.language", "en",
        "user.name", "shell",
    };

    private SystemProps() {}

    public static Map<String, String> initProperties() {
        Map<String, String> properties = new HashMap<>();
        putPairs(properties, DEFAULTS);
        putPairs(properties, Vm.userProperties());
        return properties;
    }

    private static void putPairs(Map<String, String> properties, String[] pairs) {
        for (int i = 0; i < pairs.length; i += 2) properties.put(pairs[i], pairs[i + 1]);
    }
}
