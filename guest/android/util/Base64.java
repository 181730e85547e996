package android.util;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** Android's flags and leniency, on top of java.util.Base64. */
public class Base64 {
    public static final int DEFAULT = 0;
    public static final int NO_PADDING = 1;
    public static final int NO_WRAP = 2;
    public static final int CRLF = 4;
    public static final int URL_SAFE = 8;
    public static final int NO_CLOSE = 16;

    private static final int LINE_LENGTH = 76;

    private Base64() {}

    public static String encodeToString(byte[] input, int flags) {
        return encodeToString(input, 0, input.length, flags);
    }

    public static String encodeToString(byte[] input, int offset, int length, int flags) {
        return new String(encode(input, offset, length, flags), StandardCharsets.US_ASCII);
    }

    public static byte[] encode(byte[] input, int flags) {
        return encode(input, 0, input.length, flags);
    }

    public static byte[] encode(byte[] input, int offset, int length, int flags) {
        Objects.checkFromIndexSize(offset, length, input.length);
        var encoder = (flags & URL_SAFE) != 0 ? java.util.Base64.getUrlEncoder() : java.util.Base64.getEncoder();
        if ((flags & NO_PADDING) != 0) encoder = encoder.withoutPadding();
        byte[] text = encoder.encode(length == input.length ? input : Arrays.copyOfRange(input, offset, offset + length));
        return (flags & NO_WRAP) != 0 ? text : inLines(text, (flags & CRLF) != 0);
    }

    /** The last line is ended too. */
    private static byte[] inLines(byte[] text, boolean crlf) {
        int lines = (text.length + LINE_LENGTH - 1) / LINE_LENGTH;
        byte[] wrapped = new byte[text.length + lines * (crlf ? 2 : 1)];
        for (int from = 0, to = 0; from < text.length; from += LINE_LENGTH) {
            int count = Math.min(LINE_LENGTH, text.length - from);
            System.arraycopy(text, from, wrapped, to, count);
            to += count;
            if (crlf) wrapped[to++] = '\r';
            wrapped[to++] = '\n';
        }
        return wrapped;
    }

    public static byte[] decode(String text, int flags) {
        return decode(text.getBytes(), flags);
    }

    public static byte[] decode(byte[] text, int flags) {
        return decode(text, 0, text.length, flags);
    }

    /** Skips whatever is not of the alphabet. Padding may be absent, but not wrong. */
    public static byte[] decode(byte[] text, int offset, int length, int flags) {
        boolean urlSafe = (flags & URL_SAFE) != 0;
        byte[] kept = new byte[length];
        int count = 0;
        for (int i = offset; i < offset + length; i++) {
            byte c = text[i];
            boolean isSymbol = c == '=' || c == (urlSafe ? '-' : '+') || c == (urlSafe ? '_' : '/');
            if (isSymbol || c > 0 && Character.isLetterOrDigit(c)) kept[count++] = c;
        }
        try {
            var decoder = urlSafe ? java.util.Base64.getUrlDecoder() : java.util.Base64.getDecoder();
            return decoder.decode(count == length ? kept : Arrays.copyOf(kept, count));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("bad base-64");
        }
    }
}
