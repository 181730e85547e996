package org.json;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Android's JSON array: getters convert, and putting past the end fills the gap with nulls. */
public class JSONArray {
    private final List<Object> values;

    public JSONArray() {
        values = new ArrayList<>();
    }

    public JSONArray(Collection<?> elements) {
        this();
        if (elements != null) elements.forEach(element -> put(JSONObject.wrap(element)));
    }

    public JSONArray(JSONTokener source) throws JSONException {
        values = Values.requireKind(source.nextValue(), JSONArray.class).values;
    }

    public JSONArray(String json) throws JSONException {
        this(new JSONTokener(json));
    }

    public JSONArray(Object array) throws JSONException {
        if (!array.getClass().isArray()) throw new JSONException("Not a primitive array: " + array.getClass());
        values = new ArrayList<>(Array.getLength(array));
        for (int i = 0; i < Array.getLength(array); i++) put(JSONObject.wrap(Array.get(array, i)));
    }

    public int length() {
        return values.size();
    }

    public JSONArray put(Object value) {
        values.add(value);
        return this;
    }

    public JSONArray put(boolean value) {
        return put((Object) value);
    }

    public JSONArray put(int value) {
        return put((Object) value);
    }

    public JSONArray put(long value) {
        return put((Object) value);
    }

    public JSONArray put(double value) throws JSONException {
        return put(Values.checked(value));
    }

    public JSONArray put(int index, Object value) throws JSONException {
        Values.checked(value);
        while (length() <= index) values.add(null);
        values.set(index, value);
        return this;
    }

    public JSONArray put(int index, boolean value) throws JSONException {
        return put(index, (Object) value);
    }

    public JSONArray put(int index, double value) throws JSONException {
        return put(index, (Object) value);
    }

    public JSONArray put(int index, int value) throws JSONException {
        return put(index, (Object) value);
    }

    public JSONArray put(int index, long value) throws JSONException {
        return put(index, (Object) value);
    }

    private boolean has(int index) {
        return index >= 0 && index < length();
    }

    public Object remove(int index) {
        return has(index) ? values.remove(index) : null;
    }

    public boolean isNull(int index) {
        return JSONObject.NULL.equals(opt(index));
    }

    public Object opt(int index) {
        return has(index) ? values.get(index) : null;
    }

    public Object get(int index) throws JSONException {
        if (!has(index)) throw new JSONException("Index " + index + " out of range [0.." + length() + ")");
        if (opt(index) == null) throw new JSONException("Value at " + index + " is null.");
        return opt(index);
    }

    public boolean getBoolean(int index) throws JSONException {
        return Values.require(Values.asBoolean(get(index)), opt(index), index, "boolean");
    }

    public boolean optBoolean(int index) {
        return optBoolean(index, false);
    }

    public boolean optBoolean(int index, boolean fallback) {
        Boolean value = Values.asBoolean(opt(index));
        return value == null ? fallback : value;
    }

    public double getDouble(int index) throws JSONException {
        return Values.require(Values.asDouble(get(index)), opt(index), index, "double");
    }

    public double optDouble(int index) {
        return optDouble(index, Double.NaN);
    }

    public double optDouble(int index, double fallback) {
        Double value = Values.asDouble(opt(index));
        return value == null ? fallback : value;
    }

    public int getInt(int index) throws JSONException {
        return Values.require(Values.asInt(get(index)), opt(index), index, "int");
    }

    public int optInt(int index) {
        return optInt(index, 0);
    }

    public int optInt(int index, int fallback) {
        Integer value = Values.asInt(opt(index));
        return value == null ? fallback : value;
    }

    public long getLong(int index) throws JSONException {
        return Values.require(Values.asLong(get(index)), opt(index), index, "long");
    }

    public long optLong(int index) {
        return optLong(index, 0);
    }

    public long optLong(int index, long fallback) {
        Long value = Values.asLong(opt(index));
        return value == null ? fallback : value;
    }

    public String getString(int index) throws JSONException {
        return Values.require(Values.asString(get(index)), opt(index), index, "String");
    }

    public String optString(int index) {
        return optString(index, "");
    }

    public String optString(int index, String fallback) {
        String value = Values.asString(opt(index));
        return value == null ? fallback : value;
    }

    public JSONArray getJSONArray(int index) throws JSONException {
        return Values.require(optJSONArray(index), get(index), index, "JSONArray");
    }

    public JSONArray optJSONArray(int index) {
        return opt(index) instanceof JSONArray value ? value : null;
    }

    public JSONObject getJSONObject(int index) throws JSONException {
        return Values.require(optJSONObject(index), get(index), index, "JSONObject");
    }

    public JSONObject optJSONObject(int index) {
        return opt(index) instanceof JSONObject value ? value : null;
    }

    public JSONObject toJSONObject(JSONArray names) throws JSONException {
        int count = Math.min(names.length(), length());
        JSONObject object = new JSONObject();
        for (int i = 0; i < count; i++) object.put(names.optString(i, null), opt(i));
        return count == 0 ? null : object;
    }

    public String join(String separator) throws JSONException {
        List<String> texts = new ArrayList<>();
        for (Object value : values) texts.add(new JSONStringer().write(value).toString());
        return String.join(String.valueOf(separator), texts);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof JSONArray that && that.values.equals(values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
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
