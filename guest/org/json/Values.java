package org.json;

/** The conversions of the getters. Each answers null for a value that it cannot convert. */
final class Values {
    private Values() {}

    static Object checked(Object value) throws JSONException {
        if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
            throw new JSONException("Forbidden numeric value: " + number.doubleValue());
        }
        return value;
    }

    static Boolean asBoolean(Object value) {
        if (!(value instanceof String text)) return value instanceof Boolean flag ? flag : null;
        return text.equalsIgnoreCase("true") ? Boolean.TRUE : text.equalsIgnoreCase("false") ? Boolean.FALSE : null;
    }

    static Number asNumber(Object value) {
        if (!(value instanceof String text)) return value instanceof Number number ? number : null;
        try {
            return Double.valueOf(text);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    static Double asDouble(Object value) {
        Number number = asNumber(value);
        return number == null ? null : number.doubleValue();
    }

    static Integer asInt(Object value) {
        Number number = asNumber(value);
        return number == null ? null : number.intValue();
    }

    static Long asLong(Object value) {
        Number number = asNumber(value);
        return number == null ? null : number.longValue();
    }

    static String asString(Object value) {
        return value == null ? null : value.toString();
    }

    static <T> T require(T converted, Object value, Object place, String wanted) throws JSONException {
        if (converted == null) throw mismatch(value, " at " + place, wanted);
        return converted;
    }

    static <T> T requireKind(Object value, Class<T> kind) throws JSONException {
        if (!kind.isInstance(value)) throw mismatch(value, "", kind.getSimpleName());
        return kind.cast(value);
    }

    private static JSONException mismatch(Object value, String place, String wanted) {
        String type = value.getClass().getName();
        return new JSONException("Value " + value + place + " of type " + type + " cannot be converted to " + wanted);
    }
}
