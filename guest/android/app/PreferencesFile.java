package android.app;

import android.util.Log;
import android.util.Xml;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;
import org.xmlpull.v1.XmlSerializer;

/** The XML in shared_prefs, so that files taken from a phone can be mounted. */
final class PreferencesFile {
    private static final String TAG = "SharedPreferencesImpl";

    private PreferencesFile() {}

    /** As on a phone, a damaged file is logged and counts as empty. */
    static Map<String, Object> read(File file) {
        Map<String, Object> values = new HashMap<>();
        if (!file.isFile()) return values;
        try (InputStream input = new FileInputStream(file)) {
            XmlPullParser parser = Xml.newPullParser();
            parser.setInput(input, null);
            parser.nextTag();
            while (parser.nextTag() == XmlPullParser.START_TAG) {
                values.put(parser.getAttributeValue(null, "name"), readValue(parser));
            }
            values.values().removeIf(value -> value == null);
        } catch (IOException | XmlPullParserException | NumberFormatException failure) {
            Log.w(TAG, "Cannot read " + file, failure);
            values.clear();
        }
        return values;
    }

    private static Object readValue(XmlPullParser parser) throws IOException, XmlPullParserException {
        String type = parser.getName();
        if (type.equals("set")) {
            Set<Object> members = new HashSet<>();
            while (parser.nextTag() == XmlPullParser.START_TAG) members.add(readValue(parser));
            return members;
        }
        String value = parser.getAttributeValue(null, "value");
        String text = parser.nextText();
        return switch (type) {
            case "string" -> text;
            case "int" -> Integer.valueOf(value);
            case "long" -> Long.valueOf(value);
            case "float" -> Float.valueOf(value);
            case "boolean" -> Boolean.valueOf(value);
            case "null" -> null;
            default -> throw new XmlPullParserException("Unknown tag: " + type);
        };
    }

    static boolean write(File file, Map<String, Object> values) {
        try (OutputStream output = new FileOutputStream(file)) {
            XmlSerializer xml = Xml.newSerializer();
            xml.setOutput(output, "utf-8");
            xml.startDocument("utf-8", true);
            xml.startTag(null, "map");
            for (Map.Entry<String, Object> entry : values.entrySet()) writeValue(xml, entry.getKey(), entry.getValue());
            xml.endDocument();
            return true;
        } catch (IOException | IllegalArgumentException failure) {
            Log.w(TAG, "Cannot write " + file + ": " + failure.getMessage());
            return false;
        }
    }

    private static void writeValue(XmlSerializer xml, String name, Object value) throws IOException {
        String type = value == null ? "null" : value instanceof Set ? "set" : value instanceof Integer ? "int"
                : value.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        xml.startTag(null, type);
        if (name != null) xml.attribute(null, "name", name);
        if (value instanceof Set<?> members) for (Object member : members) writeValue(xml, null, member);
        else if (value instanceof String text) xml.text(text);
        else if (value != null) xml.attribute(null, "value", value.toString());
        xml.endTag(null, type);
    }
}
