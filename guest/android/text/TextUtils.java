package android.text;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.regex.Pattern;

/** The part of Android's TextUtils that needs neither spans nor fonts. */
public class TextUtils {
    private TextUtils() {}

    public static boolean isEmpty(CharSequence text) {
        return text == null || text.length() == 0;
    }

    public static boolean equals(CharSequence first, CharSequence second) {
        return first == second || first != null && second != null && CharSequence.compare(first, second) == 0;
    }

    public static boolean isDigitsOnly(CharSequence text) {
        return text.codePoints().allMatch(Character::isDigit);
    }

    public static boolean isGraphic(CharSequence text) {
        return text.codePoints().anyMatch(TextUtils::isGraphicPoint);
    }

    public static boolean isGraphic(char character) {
        return isGraphicPoint(character);
    }

    private static boolean isGraphicPoint(int point) {
        int type = Character.getType(point);
        return !Character.isSpaceChar(point)
                && type != Character.CONTROL
                && type != Character.FORMAT
                && type != Character.SURROGATE
                && type != Character.UNASSIGNED;
    }

    public static int getTrimmedLength(CharSequence text) {
        return text.toString().trim().length();
    }

    public static String join(CharSequence delimiter, Object[] tokens) {
        return join(delimiter, Arrays.asList(tokens));
    }

    public static String join(CharSequence delimiter, Iterable<?> tokens) {
        StringBuilder joined = new StringBuilder();
        for (Iterator<?> each = tokens.iterator(); each.hasNext(); ) {
            joined.append(each.next());
            if (each.hasNext()) joined.append(delimiter);
        }
        return joined.toString();
    }

    /** Unlike String.split, keeps empty pieces at the end, and finds none in an empty text. */
    public static String[] split(String text, String expression) {
        return text.isEmpty() ? new String[0] : text.split(expression, -1);
    }

    public static String[] split(String text, Pattern pattern) {
        return text.isEmpty() ? new String[0] : pattern.split(text, -1);
    }

    public static CharSequence concat(CharSequence... pieces) {
        return pieces.length == 1 ? pieces[0] : join("", pieces);
    }

    public static CharSequence stringOrSpannedString(CharSequence text) {
        return text == null ? null : text.toString();
    }

    public static String substring(CharSequence text, int start, int end) {
        return text.subSequence(start, end).toString();
    }

    public static void getChars(CharSequence text, int start, int end, char[] into, int offset) {
        substring(text, start, end).getChars(0, end - start, into, offset);
    }

    public static boolean regionMatches(CharSequence first, int firstOffset, CharSequence second, int secondOffset, int length) {
        return equals(first.subSequence(firstOffset, firstOffset + length), second.subSequence(secondOffset, secondOffset + length));
    }

    public static int indexOf(CharSequence text, char wanted) {
        return indexOf(text, wanted, 0);
    }

    public static int indexOf(CharSequence text, char wanted, int start) {
        return text.toString().indexOf(wanted, start);
    }

    public static int indexOf(CharSequence text, char wanted, int start, int end) {
        int index = indexOf(text, wanted, start);
        return index < end ? index : -1;
    }

    public static int indexOf(CharSequence text, CharSequence wanted) {
        return indexOf(text, wanted, 0);
    }

    public static int indexOf(CharSequence text, CharSequence wanted, int start) {
        return text.toString().indexOf(wanted.toString(), start);
    }

    public static int indexOf(CharSequence text, CharSequence wanted, int start, int end) {
        int index = indexOf(text, wanted, start);
        return index + wanted.length() <= end ? index : -1;
    }

    public static int lastIndexOf(CharSequence text, char wanted) {
        return text.toString().lastIndexOf(wanted);
    }

    public static int lastIndexOf(CharSequence text, char wanted, int last) {
        return text.toString().lastIndexOf(wanted, last);
    }

    public static int lastIndexOf(CharSequence text, char wanted, int start, int last) {
        int index = lastIndexOf(text, wanted, last);
        return index >= start ? index : -1;
    }

    public static String htmlEncode(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("'", "&#39;")
                .replace("\"", "&quot;");
    }

    public interface StringSplitter extends Iterable<String> {
        void setString(String text);
    }

    /** Splits at a character. A delimiter at the very end starts no further piece. */
    public static class SimpleStringSplitter implements StringSplitter, Iterator<String> {
        private final char delimiter;
        private String text = "";
        private int position;

        public SimpleStringSplitter(char delimiter) {
            this.delimiter = delimiter;
        }

        @Override
        public void setString(String text) {
            this.text = Objects.requireNonNull(text);
            position = 0;
        }

        @Override
        public Iterator<String> iterator() {
            return this;
        }

        @Override
        public boolean hasNext() {
            return position < text.length();
        }

        @Override
        public String next() {
            int end = text.indexOf(delimiter, position);
            String piece = text.substring(position, end < 0 ? text.length() : end);
            position += piece.length() + 1;
            return piece;
        }
    }
}
