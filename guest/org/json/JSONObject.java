package org.json;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Android's JSON object: names keep their order, getters convert, and a null value removes. */
public class JSONObject {
    /** JSON's null, as opposed to an absent value. */
    public static final Object NULL = new Object() {
        @Override
        public boolean equals(Object other) {
            return other == this || other == null;
        }

        @Override
        public int hashCode() {
            return 0;
        }

        @Override
        public String toString() {
            return "null";
        }
    };

    private final LinkedHashMap<String, Object> nameValuePairs;

    public JSONObject() {
        nameValuePairs = new LinkedHashMap<>();
    }

    public JSONObject(Map<?, ?> entries) {
        this();
        entries.forEach((name, value) -> nameValuePairs.put((String) Objects.requireNonNull(name, "key == null"), wrap(value)));
    }

    public JSONObject(JSONTokener source) throws JSONException {
        nameValuePairs = Values.requireKind(source.nextValue(), JSONObject.class).nameValuePairs;
    }

    public JSONObject(String json) throws JSONException {
        this(new JSONTokener(json));
    }

    public JSONObject(JSONObject source, String[] names) throws JSONException {
        this();
        for (String name : names) putOpt(name, source.opt(name));
    }

    public static String numberToString(Number number) throws JSONException {
        if (number == null) throw new JSONException("Number must be non-null");
        Values.checked(number);
        if (number.equals(-0.0)) return "-0";
        return number.doubleValue() == number.longValue() ? Long.toString(number.longValue()) : number.toString();
    }

    public static String quote(String text) {
        return JSONStringer.appendQuoted(new StringBuilder(), text == null ? "" : text).toString();
    }

    /** The JSON form of a Java value, or null if it has none. */
    public static Object wrap(Object value) {
        if (value == null) return NULL;
        if (value == NULL || value instanceof JSONArray || value instanceof JSONObject) return value;
        try {
            if (value instanceof Collection<?> elements) return new JSONArray(elements);
            if (value instanceof Map<?, ?> entries) return new JSONObject(entries);
            if (value.getClass().isArray()) return new JSONArray(value);
        } catch (JSONException | RuntimeException e) {
            return null;
        }
        String type = value.getClass().getName();
        boolean isBoxed = value instanceof Boolean || value instanceof Character || value instanceof Number && type.startsWith("java.lang.");
        return isBoxed ? value : type.startsWith("java.") ? value.toString() : null;
    }

    private static String checkName(String name) throws JSONException {
        if (name == null) throw new JSONException("Names must be non-null");
        return name;
    }

    public int length() {
        return nameValuePairs.size();
    }

    public JSONObject put(String name, Object value) throws JSONException {
        if (value == null) remove(name);
        else nameValuePairs.put(checkName(name), Values.checked(value));
        return this;
    }

    public JSONObject put(String name, boolean value) throws JSONException {
        return put(name, (Object) value);
    }

    public JSONObject put(String name, double value) throws JSONException {
        return put(name, (Object) value);
    }

    public JSONObject put(String name, int value) throws JSONException {
        return put(name, (Object) value);
    }

    public JSONObject put(String name, long value) throws JSONException {
        return put(name, (Object) value);
    }

    public JSONObject putOpt(String name, Object value) throws JSONException {
        return name == null || value == null ? this : put(name, value);
    }

    public JSONObject accumulate(String name, Object value) throws JSONException {
        Object present = opt(checkName(name));
        if (present == null) return put(name, value);
        JSONArray all = present instanceof JSONArray array ? array : new JSONArray().put(Values.checked(present));
        return put(name, all.put(Values.checked(value)));
    }

    public JSONObject append(String name, Object value) throws JSONException {
        if (opt(checkName(name)) == null) put(name, new JSONArray());
        if (optJSONArray(name) == null) throw new JSONException("Key " + name + " is not a JSONArray");
        return accumulate(name, value);
    }

    public Object remove(String name) {
        return nameValuePairs.remove(name);
    }

    public boolean has(String name) {
        return nameValuePairs.containsKey(name);
    }

    public boolean isNull(String name) {
        return NULL.equals(opt(name));
    }

    public Object opt(String name) {
        return nameValuePairs.get(name);
    }

    public Object get(String name) throws JSONException {
        Object value = opt(name);
        if (value == null) throw new JSONException("No value for " + name);
        return value;
    }

    public boolean getBoolean(String name) throws JSONException {
        return Values.require(Values.asBoolean(get(name)), opt(name), name, "boolean");
    }

    public boolean optBoolean(String name) {
        return optBoolean(name, false);
    }

    public boolean optBoolean(String name, boolean fallback) {
        Boolean value = Values.asBoolean(opt(name));
        return value == null ? fallback : value;
    }

    public double getDouble(String name) throws JSONException {
        return Values.require(Values.asDouble(get(name)), opt(name), name, "double");
    }

    public double optDouble(String name) {
        return optDouble(name, Double.NaN);
    }

    public double optDouble(String name, double fallback) {
        Double value = Values.asDouble(opt(name));
        return value == null ? fallback : value;
    }

    public int getInt(String name) throws JSONException {
        return Values.require(Values.asInt(get(name)), opt(name), name, "int");
    }

    public int optInt(String name) {
        return optInt(name, 0);
    }

    public int optInt(String name, int fallback) {
        Integer value = Values.asInt(opt(name));
        return value == null ? fallback : value;
    }

    public long getLong(String name) throws JSONException {
        return Values.require(Values.asLong(get(name)), opt(name), name, "long");
    }

    public long optLong(String name) {
        return optLong(name, 0);
    }

    public long optLong(String name, long fallback) {
        Long value = Values.asLong(opt(name));
        return value == null ? fallback : value;
    }

    public String getString(String name) throws JSONException {
        return Values.require(Values.asString(get(name)), opt(name), name, "String");
    }

    public String optString(String name) {
        return optString(name, "");
    }

    public String optString(String name, String fallback) {
        String value = Values.asString(opt(name));
        return value == null ? fallback : value;
    }

    public JSONArray getJSONArray(String name) throws JSONException {
        return Values.require(optJSONArray(name), get(name), name, "JSONArray");
    }

    public JSONArray optJSONArray(String name) {
        return opt(name) instanceof JSONArray value ? value : null;
    }

    public JSONObject getJSONObject(String name) throws JSONException {
        return Values.require(optJSONObject(name), get(name), name, "JSONObject");
    }

    public JSONObject optJSONObject(String name) {
        return opt(name) instanceof JSONObject value ? value : null;
    }

    public Set<String> keySet() {
        return nameValuePairs.keySet();
    }

    public Iterator<String> keys() {
        return keySet().iterator();
    }

    public JSONArray names() {
        return length() == 0 ? null : new JSONArray(keySet());
    }

    public JSONArray toJSONArray(JSONArray names) throws JSONException {
        if (names == null || names.length() == 0) return null;
        JSONArray values = new JSONArray();
        for (int i = 0; i < names.length(); i++) values.put(opt(names.optString(i, null)));
        return values;
    }

    /** Null if a number in it has no JSON form. */
    @Override
    public String toString() {
        try {
            return new JSONStringer(null).write(this).toString();
        } catch (JSONException e) {
            return null;
        }
    }

    public String toString(int indent) throws JSONException {
        return new JSONStringer(" ".repeat(indent)).write(this).toString();
    }
}
