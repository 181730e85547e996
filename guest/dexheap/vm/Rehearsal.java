package dexheap.vm;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Properties;

/**
 * Runs what nearly every program runs, once, while the boot image is built. Code is linked when it first runs, and
 * the image keeps the result. Nothing that a program can see may change here.
 */
final class Rehearsal {
    static {
        print();
        // Gives the stand-in for a null key its identity hash, which must be the same in every isolate.
        new IdentityHashMap<>().get(null);
        Properties properties = new Properties();
        properties.setProperty("key", System.getProperty("user.language", ""));
        properties.setProperty("key", Locale.getDefault().getLanguage() + Locale.getDefault().getCountry());
    }

    private Rehearsal() {}

    /** The same stack of streams as System.out's, but for the last. */
    private static void print() {
        PrintStream out = new PrintStream(new BufferedOutputStream(new ByteArrayOutputStream()), true);
        out.print("text");
        out.println("text");
        out.println(Integer.parseInt("1"));
        out.println(new StringBuilder().append("text").append(' ').append(1).append(1L).append(true));
        out.println();
        out.flush();
    }
}
