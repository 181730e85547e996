package android.util;

import dexheap.vm.Vm;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.regex.Pattern;

/** Streams strict JSON. Text that only a lenient reader would take ends the run as unsupported. */
public final class JsonReader implements Closeable {
    private enum Place { START, END, FIRST_ITEM, NEXT_ITEM, FIRST_NAME, NEXT_NAME, VALUE }

    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]+)?");

    private final Reader in;
    private final char[] buffer = new char[1024];
    private final ArrayDeque<Place> places = new ArrayDeque<>();
    private int position;
    private int limit;
    private boolean lenient;
    private JsonToken token;
    private String text;

    public JsonReader(Reader in) {
        this.in = Objects.requireNonNull(in, "in == null");
        places.push(Place.START);
    }

    public void setLenient(boolean lenient) {
        this.lenient = lenient;
    }

    public boolean isLenient() {
        return lenient;
    }

    public void beginArray() throws IOException {
        take(JsonToken.BEGIN_ARRAY);
    }

    public void endArray() throws IOException {
        take(JsonToken.END_ARRAY);
    }

    public void beginObject() throws IOException {
        take(JsonToken.BEGIN_OBJECT);
    }

    public void endObject() throws IOException {
        take(JsonToken.END_OBJECT);
    }

    public boolean hasNext() throws IOException {
        return peek() != JsonToken.END_ARRAY && token != JsonToken.END_OBJECT;
    }

    public String nextName() throws IOException {
        return take(JsonToken.NAME);
    }

    public String nextString() throws IOException {
        return take(textOrNumber());
    }

    public boolean nextBoolean() throws IOException {
        return Boolean.parseBoolean(take(JsonToken.BOOLEAN));
    }

    public void nextNull() throws IOException {
        take(JsonToken.NULL);
    }

    public double nextDouble() throws IOException {
        require(textOrNumber());
        double value = Double.parseDouble(text);
        token = null;
        return value;
    }

    public long nextLong() throws IOException {
        return nextWhole(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public int nextInt() throws IOException {
        return (int) nextWhole(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    /** A value that does not fit is left to be read some other way. */
    private long nextWhole(long least, long most) throws IOException {
        require(textOrNumber());
        long value;
        try {
            value = Long.parseLong(text);
        } catch (NumberFormatException notPlain) {
            value = (long) Double.parseDouble(text);
            if (value != Double.parseDouble(text)) throw new NumberFormatException(text);
        }
        if (value < least || value > most) throw new NumberFormatException(text);
        token = null;
        return value;
    }

    public void skipValue() throws IOException {
        if (!hasNext() || token == JsonToken.END_DOCUMENT) throw new IllegalStateException("No element left to skip");
        int depth = 0;
        do {
            if (peek() == JsonToken.BEGIN_ARRAY || token == JsonToken.BEGIN_OBJECT) depth++;
            else if (!hasNext()) depth--;
            token = null;
        } while (depth > 0);
    }

    @Override
    public void close() throws IOException {
        token = null;
        places.clear();
        in.close();
    }

    public JsonToken peek() throws IOException {
        if (places.isEmpty()) throw new IllegalStateException("JsonReader is closed");
        if (token == null) token = scan();
        return token;
    }

    private JsonToken textOrNumber() throws IOException {
        return peek() == JsonToken.NUMBER ? JsonToken.NUMBER : JsonToken.STRING;
    }

    private void require(JsonToken expected) throws IOException {
        if (peek() != expected) throw new IllegalStateException("Expected " + expected + " but was " + token);
    }

    private String take(JsonToken expected) throws IOException {
        require(expected);
        token = null;
        return text;
    }

    private JsonToken scan() throws IOException {
        Place place = places.peek();
        if (place == Place.START && look() == '\uFEFF') position++;
        int next = skipSpace();
        if (place == Place.END) return next < 0 ? JsonToken.END_DOCUMENT : refuse("Expected EOF");
        boolean isInArray = place == Place.FIRST_ITEM || place == Place.NEXT_ITEM;
        boolean isAtName = place == Place.FIRST_NAME || place == Place.NEXT_NAME;
        places.pop();
        if (isInArray && next == ']' || isAtName && next == '}') {
            position++;
            return isInArray ? JsonToken.END_ARRAY : JsonToken.END_OBJECT;
        }
        places.push(isInArray ? Place.NEXT_ITEM : isAtName ? Place.VALUE : place == Place.START ? Place.END : Place.NEXT_NAME);
        if (place == Place.NEXT_ITEM || place == Place.NEXT_NAME) expect(',');
        if (place == Place.VALUE) expect(':');
        if (!isAtName) return scanValue(place == Place.START);
        expect('"');
        text = scanString();
        return JsonToken.NAME;
    }

    private JsonToken scanValue(boolean isDocument) throws IOException {
        int first = skipSpace();
        if (first == '[' || first == '{') {
            position++;
            places.push(first == '[' ? Place.FIRST_ITEM : Place.FIRST_NAME);
            return first == '[' ? JsonToken.BEGIN_ARRAY : JsonToken.BEGIN_OBJECT;
        }
        if (first < 0) throw new EOFException("End of input");
        if (isDocument && !lenient) throw new IOException("Expected JSON document to start with '[' or '{'");
        if (first == '"') {
            position++;
            text = scanString();
            return JsonToken.STRING;
        }
        StringBuilder word = new StringBuilder();
        while (look() > ' ' && ",:]}".indexOf(look()) < 0) word.append(read());
        text = word.toString();
        if (text.equalsIgnoreCase("null")) return JsonToken.NULL;
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) return JsonToken.BOOLEAN;
        return NUMBER.matcher(text).matches() ? JsonToken.NUMBER : refuse("Expected a value");
    }

    private String scanString() throws IOException {
        StringBuilder result = new StringBuilder();
        for (char unit = read(); unit != '"'; unit = read()) {
            if (unit != '\\') {
                result.append(unit);
                continue;
            }
            char code = read();
            int control = "btnfr".indexOf(code);
            if (code == 'u') result.append((char) Integer.parseInt("" + read() + read() + read() + read(), 16));
            else result.append(control < 0 ? code : "\b\t\n\f\r".charAt(control));
        }
        return result.toString();
    }

    private void expect(char wanted) throws IOException {
        if (skipSpace() < 0) throw new EOFException("End of input");
        if (read() != wanted) refuse("Expected '" + wanted + "'");
    }

    private JsonToken refuse(String problem) throws IOException {
        if (lenient) Vm.unsupported("text that is not strict JSON in a lenient JsonReader");
        throw new MalformedJsonException(problem);
    }

    private int skipSpace() throws IOException {
        while (look() >= 0 && " \t\r\n".indexOf(look()) >= 0) position++;
        return look();
    }

    private char read() throws IOException {
        if (look() < 0) throw new MalformedJsonException("Unterminated string");
        return buffer[position++];
    }

    /** -1 at the end. */
    private int look() throws IOException {
        while (position == limit) {
            position = 0;
            limit = in.read(buffer);
        }
        return limit < 0 ? -1 : buffer[position];
    }
}
