package org.json;

import java.util.Objects;

/**
 * Parses JSON as leniently as Android does: comments, single quotes, bare words, hexadecimal and octal integers,
 * omitted array elements, and ";", "=" and "=>" as separators.
 */
public class JSONTokener {
    static final String ESCAPED = "\b\f\n\r\t\"\\/";
    static final String ESCAPE_LETTERS = "bfnrt\"\\/";

    private static final int END = -1;
    private static final String WORD_ENDS = "{}[]/\\:,=;# \t\f";

    private final String in;
    private int pos;

    public JSONTokener(String text) {
        in = text != null && text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public Object nextValue() throws JSONException {
        int c = peekToken();
        if (c == END) throw syntaxError("End of input");
        if (c != '{' && c != '[' && c != '"' && c != '\'') return word();
        pos++;
        return c == '{' ? object() : c == '[' ? array() : nextString((char) c);
    }

    /** Reads up to and including the closing quote. */
    public String nextString(char quote) throws JSONException {
        StringBuilder text = null;
        for (int start = pos; more(); ) {
            char c = in.charAt(pos++);
            if (c == quote) return text == null ? in.substring(start, pos - 1) : text.append(in, start, pos - 1).toString();
            if (c != '\\') continue;
            if (text == null) text = new StringBuilder();
            text.append(in, start, pos - 1).append(escape());
            start = pos;
        }
        throw syntaxError("Unterminated string");
    }

    private char escape() throws JSONException {
        if (!more()) throw syntaxError("Unterminated escape sequence");
        char letter = next();
        int known = ESCAPE_LETTERS.indexOf(letter);
        if (letter != 'u') return known < 0 ? letter : ESCAPED.charAt(known);
        if (in.length() - pos < 4) throw syntaxError("Unterminated escape sequence");
        String digits = next(4);
        try {
            return (char) Integer.parseInt(digits, 16);
        } catch (NumberFormatException e) {
            throw syntaxError("Invalid escape sequence: " + digits);
        }
    }

    private JSONObject object() throws JSONException {
        JSONObject object = new JSONObject();
        if (accept('}')) return object;
        do {
            Object name = nextValue();
            if (!(name instanceof String)) {
                throw syntaxError("Names must be strings, but " + name + " is of type " + name.getClass().getName());
            }
            if (!accept(':') && !accept('=')) throw unexpected("Expected ':' after " + name);
            if (in.startsWith(">", pos)) pos++;
            object.put((String) name, nextValue());
        } while (acceptSeparator());
        if (!accept('}')) throw unexpected("Unterminated object");
        return object;
    }

    private JSONArray array() throws JSONException {
        JSONArray array = new JSONArray();
        if (accept(']')) return array;
        do {
            int c = peekToken();
            if (c == END) break;
            array.put(c == ',' || c == ';' || c == ']' ? null : nextValue());
        } while (acceptSeparator());
        if (!accept(']')) throw unexpected("Unterminated array");
        return array;
    }

    private Object word() throws JSONException {
        String word = until(WORD_ENDS);
        if (word.isEmpty()) throw syntaxError("Expected literal value");
        if (word.equalsIgnoreCase("null")) return JSONObject.NULL;
        Object value = Values.asBoolean(word);
        if (value == null && word.indexOf('.') < 0) value = integer(word);
        if (value == null) value = Values.asNumber(word);
        return value == null ? word : value;
    }

    private static Object integer(String word) {
        int prefix = word.regionMatches(true, 0, "0x", 0, 2) ? 2 : word.length() > 1 && word.charAt(0) == '0' ? 1 : 0;
        try {
            long value = Long.parseLong(word, prefix, word.length(), prefix == 2 ? 16 : prefix == 1 ? 8 : 10);
            return value == (int) value ? (Object) (int) value : (Object) value;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private boolean acceptSeparator() throws JSONException {
        return accept(',') || accept(';');
    }

    private boolean accept(char token) throws JSONException {
        boolean found = peekToken() == token;
        if (found) pos++;
        return found;
    }

    /** The position in the message lies past the offending character. */
    private JSONException unexpected(String message) {
        next();
        return syntaxError(message);
    }

    /** Passes white space and comments, and answers the character that follows them. */
    private int peekToken() throws JSONException {
        while (more()) {
            char c = in.charAt(pos);
            if (c == ' ' || c == '\t' || c == '\n' || c == '\r') {
                pos++;
            } else if (c == '#' || c == '/' && in.startsWith("//", pos)) {
                until("");
            } else if (c == '/' && in.startsWith("/*", pos)) {
                pos += 2;
                int end = in.indexOf("*/", pos);
                if (end < 0) throw syntaxError("Unterminated comment");
                pos = end + 2;
            } else {
                return c;
            }
        }
        return END;
    }

    /** Reads up to one of the characters or the end of the line. */
    private String until(String ends) {
        int start = pos;
        for (; more(); pos++) {
            char c = in.charAt(pos);
            if (c == '\n' || c == '\r' || ends.indexOf(c) >= 0) break;
        }
        return in.substring(start, pos);
    }

    public JSONException syntaxError(String message) {
        return new JSONException(message + this);
    }

    public boolean more() {
        return pos < in.length();
    }

    public char next() {
        return more() ? in.charAt(pos++) : '\0';
    }

    public char next(char expected) throws JSONException {
        char found = next();
        if (found != expected) throw syntaxError("Expected " + expected + " but was " + found);
        return found;
    }

    public String next(int length) throws JSONException {
        if (length > in.length() - pos) throw syntaxError(length + " is out of bounds");
        return in.substring(pos, pos += length);
    }

    public char nextClean() throws JSONException {
        peekToken();
        return next();
    }

    public String nextTo(String ends) {
        return until(Objects.requireNonNull(ends, "excluded == null")).trim();
    }

    public String nextTo(char end) {
        return nextTo(String.valueOf(end));
    }

    public void skipPast(String text) {
        int index = in.indexOf(text, pos);
        pos = index < 0 ? in.length() : index + text.length();
    }

    public char skipTo(char wanted) {
        int index = in.indexOf(wanted, pos);
        if (index < 0) return '\0';
        pos = index;
        return wanted;
    }

    public void back() {
        pos = Math.max(0, pos - 1);
    }

    public static int dehexchar(char digit) {
        return digit > 'f' ? -1 : Character.digit(digit, 16);
    }

    @Override
    public String toString() {
        return " at character " + pos + " of " + in;
    }
}
