package java.lang;

import dexheap.build.Patch;
import dexheap.build.Replace;
import java.util.Locale;

/** The same messages without a Formatter, which any change of case would otherwise bring into a release build. */
@Patch(Character.class)
final class CharacterPatch {
    @Replace
    public static char[] toChars(int codePoint) {
        char[] units = new char[Character.charCount(codePoint)];
        toChars(codePoint, units, 0);
        return units;
    }

    @Replace
    public static int toChars(int codePoint, char[] units, int at) {
        if (!Character.isValidCodePoint(codePoint)) {
            String digits = Integer.toHexString(codePoint).toUpperCase(Locale.ROOT);
            throw new IllegalArgumentException("Not a valid Unicode code point: 0x" + digits);
        }
        int count = Character.charCount(codePoint);
        // The last first, so that nothing is stored if they do not fit.
        units[at + count - 1] = count == 1 ? (char) codePoint : Character.lowSurrogate(codePoint);
        if (count == 2) units[at] = Character.highSurrogate(codePoint);
        return count;
    }
}
