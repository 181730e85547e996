package jdk.internal.util;

import dexheap.build.Patch;
import dexheap.build.Replace;
import jdk.internal.misc.VM;

/** The boot image holds the default values, so those that a user may set with -D are read from the launch's. */
@Patch(StaticProperty.class)
final class StaticPropertyPatch {
    @Replace
    public static String userHome() {
        return VM.getSavedProperty("user.home");
    }

    @Replace
    public static String userDir() {
        return VM.getSavedProperty("user.dir");
    }

    @Replace
    public static String userName() {
        return VM.getSavedProperty("user.name");
    }

    @Replace
    public static String javaIoTmpDir() {
        return VM.getSavedProperty("java.io.tmpdir");
    }

    @Replace
    public static String jdkSerialFilter() {
        return VM.getSavedProperty("jdk.serialFilter");
    }
}
