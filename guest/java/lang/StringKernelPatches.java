package java.lang;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.ArrayMemory;
import dexheap.vm.Raw;
import dexheap.vm.Strings;

// The loops beneath String and StringBuilder, which HotSpot replaces with intrinsics.

@Patch(StringLatin1.class)
final class StringLatin1Patch {
    @Replace
    public static String newString(byte[] bytes, int offset, int length) {
        if (length == 0) return "";
        String.checkBoundsOffCount(offset, length, bytes.length);
        return Strings.copyOf(bytes, offset, length, Strings.latin1Flags(bytes, offset, length));
    }

    @Replace
    public static int compareTo(byte[] left, byte[] right, int leftLength, int rightLength) {
        int common = Math.min(leftLength, rightLength);
        String.checkOffset(common, Math.min(left.length, right.length));
        int at = Raw.mismatch(left, ArrayMemory.DATA, right, ArrayMemory.DATA, common);
        return at < 0 ? leftLength - rightLength : (left[at] & 0xff) - (right[at] & 0xff);
    }

    @Replace
    public static int indexOf(byte[] bytes, int codePoint, int from) {
        if (codePoint >>> 8 != 0) return -1;
        return Strings.indexOfByte(bytes, (byte) codePoint, Math.max(from, 0), bytes.length);
    }

    @Replace
    public static int indexOf(byte[] bytes, int length, byte[] wanted, int wantedLength, int from) {
        String.checkBoundsBeginEnd(from, length, bytes.length);
        String.checkOffset(wantedLength, wanted.length);
        byte first = wanted[0];
        int limit = length - wantedLength + 1;
        for (int at = from; (at = Strings.indexOfByte(bytes, first, at, limit)) >= 0; at++) {
            if (Raw.mismatch(bytes, ArrayMemory.DATA + at, wanted, ArrayMemory.DATA, wantedLength) < 0) return at;
        }
        return -1;
    }

    @Replace
    public static void inflate(byte[] bytes, int offset, char[] chars, int charOffset, int count) {
        String.checkBoundsOffCount(offset, count, bytes.length);
        String.checkBoundsOffCount(charOffset, count, chars.length);
        Strings.inflate(bytes, offset, chars, charOffset, count);
    }

    @Replace
    public static void inflate(byte[] bytes, int offset, byte[] units, int unitOffset, int count) {
        String.checkBoundsOffCount(offset, count, bytes.length);
        String.checkBoundsOffCount(unitOffset, count, units.length >> 1);
        Strings.inflate(bytes, offset, units, unitOffset, count);
    }
}

@Patch(StringUTF16.class)
final class StringUtf16Patch {
    @Replace
    private static boolean isBigEndian() {
        return false;
    }

    /** Unchecked, as on HotSpot: every caller has checked the index. */
    @Replace
    static char getChar(byte[] units, int index) {
        return Raw.getChar(units, ArrayMemory.DATA + 2 * index);
    }

    @Replace
    static void putChar(byte[] units, int index, int unit) {
        Raw.putChar(units, ArrayMemory.DATA + 2 * index, (char) unit);
    }

    @Replace
    public static String newString(byte[] units, int offset, int count) {
        if (count == 0) return "";
        String.checkBoundsOffCount(offset, count, units.length >> 1);
        return Strings.ofChars(units, offset, count);
    }
}

@Patch(StringCoding.class)
final class StringCodingPatch {
    @Replace
    public static boolean hasNegatives(byte[] bytes, int offset, int length) {
        String.checkBoundsOffCount(offset, length, bytes.length);
        return Strings.hasHighBit(bytes, offset, length);
    }
}

@Patch(AbstractStringBuilder.class)
abstract class AbstractStringBuilderPatch {
    @Alias byte[] value;
    @Alias byte coder;
    @Alias int count;

    @Alias
    private native void ensureCapacityInternal(int capacity);

    @Alias
    private native void inflate();

    @Replace
    final boolean isLatin1() {
        return coder == String.LATIN1;
    }

    @Replace
    final byte getCoder() {
        return coder;
    }

    @Replace
    public AbstractStringBuilder append(String string) {
        if (string == null) string = "null";
        byte[] bytes = value;
        int at = count;
        int length = Raw.length(string);
        if ((coder | Strings.coder(string)) == 0 && at >= 0 && length <= bytes.length - at) {
            Raw.copy(string, ArrayMemory.DATA, bytes, ArrayMemory.DATA + at, length);
            count = at + length;
        } else {
            growAndAppend(string);
        }
        return Raw.cast(this);
    }

    private void growAndAppend(String string) {
        int end = count + string.length();
        ensureCapacityInternal(end);
        if (!string.isLatin1()) inflate();
        string.getBytes(value, count, coder);
        count = end;
    }

    @Replace
    public AbstractStringBuilder append(char unit) {
        byte[] bytes = value;
        int at = count;
        if (coder == String.LATIN1 && unit <= 0xff && at < bytes.length) {
            bytes[at] = (byte) unit;
            count = at + 1;
        } else {
            growAndAppend(unit);
        }
        return Raw.cast(this);
    }

    private void growAndAppend(char unit) {
        ensureCapacityInternal(count + 1);
        if (unit > 0xff) inflate();
        if (isLatin1()) value[count++] = (byte) unit;
        else StringUTF16.putCharSB(value, count++, unit);
    }
}

@Patch(Integer.class)
final class IntegerPatch {
    @Replace
    public static String toString(int value) {
        int length = Integer.stringSize(value);
        String digits = Raw.newString(length, Strings.PLAIN);
        Integer.getChars(value, length, Raw.asBytes(digits));
        return digits;
    }
}

@Patch(Long.class)
final class LongPatch {
    @Replace
    public static String toString(long value) {
        int length = Long.stringSize(value);
        String digits = Raw.newString(length, Strings.PLAIN);
        Long.getChars(value, length, Raw.asBytes(digits));
        return digits;
    }
}
