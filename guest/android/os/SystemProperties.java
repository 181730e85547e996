package android.os;

import dexheap.android.Memory;
import java.util.List;

/** The device's properties, under those given with -D. */
public class SystemProperties {
    private SystemProperties() {}

    public static String get(String key) {
        return get(key, "");
    }

    public static String get(String key, String fallback) {
        String value = key.isEmpty() ? null : System.getProperty(key);
        if (value == null) value = Memory.property(key);
        return value != null && !value.isEmpty() ? value : fallback == null ? "" : fallback;
    }

    public static int getInt(String key, int fallback) {
        long value = getLong(key, fallback);
        return value == (int) value ? (int) value : fallback;
    }

    public static long getLong(String key, long fallback) {
        try {
            return Long.decode(get(key));
        } catch (NumberFormatException notANumber) {
            return fallback;
        }
    }

    public static boolean getBoolean(String key, boolean fallback) {
        String value = get(key);
        if (List.of("1", "y", "yes", "on", "true").contains(value)) return true;
        return fallback && !List.of("0", "n", "no", "off", "false").contains(value);
    }

    /** An app may set none. */
    public static void set(String key, String value) {
        throw new RuntimeException("failed to set system property");
    }
}
