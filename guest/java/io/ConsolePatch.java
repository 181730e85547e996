package java.io;

import dexheap.build.Patch;
import dexheap.build.Replace;

/** The guest's streams are never a terminal, so System.console() is null. */
@Patch(Console.class)
final class ConsolePatch {
    @Replace
    private static String encoding() {
        return null;
    }

    @Replace
    private static int ttyStatus() {
        return 0;
    }
}
