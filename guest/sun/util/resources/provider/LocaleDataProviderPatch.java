package sun.util.resources.provider;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Refusals;
import java.util.ResourceBundle;

/** Some names are left out of the library for their size. Falling back to English would be a silent wrong answer. */
@Patch(LocaleDataProvider.class)
final class LocaleDataProviderPatch {
    private static final String LOCALE_NAMES = "sun.util.resources.cldr.ext.LocaleNames_";
    private static final String ZONE_NAMES = "sun.util.resources.cldr.ext.TimeZoneNames_";

    @Replace
    static ResourceBundle loadResourceBundle(String name) {
        Class<?> bundle = find(name);
        if (bundle == null && (name.startsWith(LOCALE_NAMES) || name.startsWith(ZONE_NAMES))) {
            String language = name.split("_")[1];
            if (!language.equals("en") && find(LOCALE_NAMES + language) == null) {
                throw Refusals.unsupported("names of languages, countries and time zones in the language \"" + language + "\"");
            }
        }
        try {
            return bundle == null ? null : (ResourceBundle) bundle.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new InternalError(e);
        }
    }

    private static Class<?> find(String name) {
        return Class.forName(Object.class.getModule(), name);
    }
}
