package java.io;

import dexheap.build.Patch;
import dexheap.build.Replace;

@Patch(ObjectStreamClass.class)
final class ObjectStreamClassPatch {
    @Replace
    private static void initNative() {}
}
