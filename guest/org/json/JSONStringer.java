package org.json;

/** Writes JSON a token at a time, and refuses tokens that are out of place. */
public class JSONStringer {
    private final StringBuilder out = new StringBuilder();
    /** The closing bracket of each open container, innermost last. */
    private final StringBuilder closers = new StringBuilder();
    /** Null for compact output. */
    private final String indent;
    private boolean containerIsEmpty;
    private boolean awaitsValue;

    public JSONStringer() {
        this(null);
    }

    JSONStringer(String indent) {
        this.indent = indent;
    }

    public JSONStringer array() throws JSONException {
        return open('[', ']');
    }

    public JSONStringer endArray() throws JSONException {
        return close(']');
    }

    public JSONStringer object() throws JSONException {
        return open('{', '}');
    }

    public JSONStringer endObject() throws JSONException {
        return close('}');
    }

    public JSONStringer key(String name) throws JSONException {
        if (name == null) throw new JSONException("Names must be non-null");
        if (innermost() != '}' || awaitsValue) throw misplaced();
        startMember();
        appendQuoted(out, name);
        awaitsValue = true;
        return this;
    }

    public JSONStringer value(Object value) throws JSONException {
        innermost();
        return write(value);
    }

    public JSONStringer value(boolean value) throws JSONException {
        return value((Object) value);
    }

    public JSONStringer value(double value) throws JSONException {
        return value((Object) value);
    }

    public JSONStringer value(long value) throws JSONException {
        return value((Object) value);
    }

    /** Null before anything has been written. */
    @Override
    public String toString() {
        return out.isEmpty() ? null : out.toString();
    }

    /** As {@link #value(Object)}, but also at the top level. */
    JSONStringer write(Object value) throws JSONException {
        if (value instanceof JSONArray array) {
            array();
            for (int i = 0; i < array.length(); i++) write(array.opt(i));
            return endArray();
        }
        if (value instanceof JSONObject object) {
            object();
            for (String name : object.keySet()) key(name).write(object.opt(name));
            return endObject();
        }
        startValue();
        if (value instanceof Number number) out.append(JSONObject.numberToString(number));
        else if (value instanceof Boolean || JSONObject.NULL.equals(value)) out.append(value);
        else appendQuoted(out, value.toString());
        return this;
    }

    private JSONStringer open(char opener, char closer) throws JSONException {
        if (closers.isEmpty() && !out.isEmpty()) throw new JSONException("Nesting problem: multiple top-level roots");
        startValue();
        out.append(opener);
        closers.append(closer);
        containerIsEmpty = true;
        return this;
    }

    private JSONStringer close(char closer) throws JSONException {
        if (innermost() != closer || awaitsValue) throw misplaced();
        closers.setLength(closers.length() - 1);
        if (!containerIsEmpty) breakLine();
        out.append(closer);
        containerIsEmpty = false;
        return this;
    }

    private void startValue() throws JSONException {
        if (awaitsValue) out.append(indent == null ? ":" : ": ");
        else if (closers.isEmpty()) return;
        else if (innermost() == ']') startMember();
        else throw misplaced();
        awaitsValue = false;
    }

    private void startMember() {
        if (!containerIsEmpty) out.append(',');
        containerIsEmpty = false;
        breakLine();
    }

    private void breakLine() {
        if (indent != null) out.append('\n').append(indent.repeat(closers.length()));
    }

    private char innermost() throws JSONException {
        if (closers.isEmpty()) throw misplaced();
        return closers.charAt(closers.length() - 1);
    }

    private static JSONException misplaced() {
        return new JSONException("Nesting problem");
    }

    static StringBuilder appendQuoted(StringBuilder out, String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int escape = c < ' ' || c == '"' || c == '\\' || c == '/' ? JSONTokener.ESCAPED.indexOf(c) : -1;
            if (escape >= 0) out.append('\\').append(JSONTokener.ESCAPE_LETTERS.charAt(escape));
            else if (c < ' ') out.append(c < 0x10 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
            else out.append(c);
        }
        return out.append('"');
    }
}
