package dexheap.io;

import java.security.Security;
import java.text.DateFormatSymbols;
import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.time.format.DecimalStyle;
import java.util.Locale;
import sun.util.locale.provider.CalendarDataUtility;

/** Runs at build time, so that the boot image holds the default locale's data and the first security provider. */
final class WarmCaches {
    private WarmCaches() {}

    static {
        String.format("%s %,d %.2f", "", 1000, 0.5);
        NumberFormat.getInstance().format(0.5);
        new DecimalFormat("0.00").format(0.5);
        Locale.getDefault(Locale.Category.DISPLAY);
        DateFormatSymbols.getInstance();
        DecimalStyle.ofDefaultLocale();
        CalendarDataUtility.retrieveFirstDayOfWeek(Locale.getDefault());
        Security.getProvider("SUN").getService("MessageDigest", "SHA-256");
    }
}
