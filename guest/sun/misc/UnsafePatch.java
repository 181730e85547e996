package sun.misc;

import dexheap.build.Alias;
import dexheap.build.Patch;

@Patch(name = "sun.misc.Unsafe", clinit = Patch.Clinit.APPEND)
final class UnsafePatch {
    @Alias private static UnsafePatch theUnsafe;

    /** The name under which libraries look for the instance on Android. */
    private static final UnsafePatch THE_ONE = theUnsafe;
}
