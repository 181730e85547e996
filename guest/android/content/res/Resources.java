package android.content.res;

import dexheap.vm.Vm;
import java.io.InputStream;
import java.util.Locale;
import org.json.JSONArray;

/** The app's own values, chosen by the default locale and the API level. */
public class Resources {
    private static final int ANDROID_PACKAGE = 1;

    public static class NotFoundException extends RuntimeException {
        public NotFoundException() {}

        public NotFoundException(String message) {
            super(message);
        }
    }

    private final AssetManager assets;

    public Resources(AssetManager assets) {
        this.assets = assets;
    }

    public final AssetManager getAssets() {
        return assets;
    }

    private <T> T value(int id, Class<T> type) {
        String name = "Resource ID #0x" + Integer.toHexString(id);
        if (id >>> 24 == ANDROID_PACKAGE) Vm.unsupported("Android's own resources, as in " + name);
        Object value = assets.installed.resource(id);
        if (value == null) throw new NotFoundException(name);
        if (type == String.class && !(value instanceof JSONArray)) return type.cast(value.toString());
        if (!type.isInstance(value)) throw new NotFoundException(name + " is not of the type that was asked for");
        return type.cast(value);
    }

    public String getString(int id) {
        return value(id, String.class);
    }

    public String getString(int id, Object... arguments) {
        return String.format(Locale.getDefault(), getString(id), arguments);
    }

    /** Without its styles. */
    public CharSequence getText(int id) {
        return getString(id);
    }

    public int getInteger(int id) {
        return value(id, Integer.class);
    }

    public boolean getBoolean(int id) {
        return value(id, Boolean.class);
    }

    public String[] getStringArray(int id) {
        JSONArray items = value(id, JSONArray.class);
        String[] strings = new String[items.length()];
        for (int i = 0; i < strings.length; i++) strings[i] = items.isNull(i) ? null : items.optString(i);
        return strings;
    }

    public int[] getIntArray(int id) {
        JSONArray items = value(id, JSONArray.class);
        int[] numbers = new int[items.length()];
        for (int i = 0; i < numbers.length; i++) numbers[i] = items.optInt(i);
        return numbers;
    }

    public InputStream openRawResource(int id) {
        InputStream stream = assets.installed.open(getString(id));
        if (stream == null) throw new NotFoundException("File " + getString(id));
        return stream;
    }

    /** {@code name} may be "package:type/entry". The answer is 0 if there is none. */
    public int getIdentifier(String name, String defaultType, String defaultPackage) {
        int colon = name.indexOf(':');
        String packageName = colon < 0 ? defaultPackage : name.substring(name.startsWith("@") ? 1 : 0, colon);
        if ("android".equals(packageName)) Vm.unsupported("Android's own resources, as in " + name);
        if (!assets.installed.applicationInfo.packageName.equals(packageName)) return 0;
        String entry = name.substring(colon + 1).replace("@", "");
        return assets.installed.identifier(entry.contains("/") ? entry : defaultType + "/" + entry);
    }
}
