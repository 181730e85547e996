package java.util;

import dexheap.build.Patch;

/** The factories of newer Android versions. */
@Patch(Locale.class)
final class LocalePatch {
    public static Locale of(String language) {
        return new Locale(language);
    }

    public static Locale of(String language, String country) {
        return new Locale(language, country);
    }

    public static Locale of(String language, String country, String variant) {
        return new Locale(language, country, variant);
    }
}
