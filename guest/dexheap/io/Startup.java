package dexheap.io;

import dexheap.android.Domains;
import java.util.Locale;

/** Brings what the boot image holds into line with this launch's system properties. */
public final class Startup {
    private Startup() {}

    public static void run() {
        System.setProperty("java.class.path", Resources.classPath());
        Domains.areInspected = Domains.isInspectedAt(System.getProperty("ro.build.version.sdk", ""));
        String language = System.getProperty("user.language", "");
        String country = System.getProperty("user.country", "");
        Locale current = Locale.getDefault();
        if (!current.getLanguage().equals(language) || !current.getCountry().equals(country)) {
            Locale.setDefault(new Locale(language, country));
        }
    }
}
