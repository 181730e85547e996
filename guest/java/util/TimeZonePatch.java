package java.util;

import dexheap.build.Patch;
import dexheap.build.Replace;

/** The device is in UTC unless user.timezone says otherwise, so that runs repeat on any machine. */
@Patch(TimeZone.class)
final class TimeZonePatch {
    @Replace
    private static String getSystemTimeZoneID(String javaHome) {
        return "UTC";
    }

    @Replace
    private static String getSystemGMTOffsetID() {
        return null;
    }
}
