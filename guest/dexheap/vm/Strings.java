package dexheap.vm;

/**
 * The layout of a String, which is one object that also serves as its own {@code byte[]}.
 *
 * <pre>
 * 0 class | 4 lock word (bit 0 padded, bit 1 UTF-16) | 8 byte length | 12 bytes ... | hash, 4-aligned
 * </pre>
 *
 * A string is UTF-16 only if some char is above 0xff. It is padded if it is Latin-1 with some char
 * outside 1..0x7f: ART stores those in two bytes a char, so we charge as much.
 */
public final class Strings {
    public static final int PLAIN = 0;
    public static final int PADDED = 1;
    public static final int UTF16 = 2;

    private static final int DATA = ArrayMemory.DATA;
    private static final long ONES = 0x0101010101010101L;
    private static final long UNIT_ONES = 0x0001000100010001L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    // These match src/runtime/layout.ts.
    private static final int RECENTLY_INTERNED = (28 << 20) - (64 << 10);
    private static final int RECENT_ENTRIES = 8192;

    private Strings() {}

    public static native int flags(String string);

    public static native byte coder(String string);

    public static int hash(String string) {
        return Raw.getInt(string, Raw.length(string) + DATA + 3 & ~3);
    }

    public static void setHash(String string, int hash) {
        Raw.putInt(string, Raw.length(string) + DATA + 3 & ~3, hash);
    }

    /**
     * Tries a table, indexed by hash, of the roots that recent calls ended at. An entry may be stale, but such a root
     * only ever holds null or an interned string, so an equal one is the answer.
     */
    public static String intern(String string) {
        int hash = string.hashCode();
        int entry = RECENTLY_INTERNED + 4 * ((hash ^ hash >>> 16) & RECENT_ENTRIES - 1);
        Object recent = Raw.getRef(null, Raw.getInt(null, entry));
        return string.equals(recent) ? Raw.cast(recent) : internAndRemember(string, entry);
    }

    private static native String internAndRemember(String string, int entry);

    /** Made here, so that the trace starts at the caller. */
    public static StringIndexOutOfBoundsException noSuchIndex(int length, int index) {
        return new StringIndexOutOfBoundsException("length=" + length + "; index=" + index);
    }

    /** The tail of every constructor that has no direct factory. */
    public static String make(byte[] value, byte coder) {
        int length = value.length;
        return copyOf(value, 0, length, coder == 0 ? latin1Flags(value, 0, length) : UTF16);
    }

    /** A new string of bytes that the caller has bounds-checked and classified. */
    public static String copyOf(Object bytes, int offset, int byteLength, int flags) {
        String string = Raw.newString(byteLength, flags);
        Raw.copy(bytes, DATA + offset, string, DATA, byteLength);
        return string;
    }

    /** PLAIN or PADDED, for a range that the caller has bounds-checked. */
    public static int latin1Flags(Object bytes, int offset, int length) {
        int at = DATA + offset;
        int end = at + length;
        // Subtracting one sets the high bit of a zero byte; a borrow spills only from such a byte.
        for (; at <= end - 8; at += 8) {
            long word = Raw.getLong(bytes, at);
            if (((word | word - ONES) & HIGH_BITS) != 0) return PADDED;
        }
        for (; at < end; at++) {
            if (Raw.getByte(bytes, at) <= 0) return PADDED;
        }
        return PLAIN;
    }

    public static boolean hasHighBit(Object bytes, int offset, int length) {
        int at = DATA + offset;
        int end = at + length;
        for (; at <= end - 8; at += 8) {
            if ((Raw.getLong(bytes, at) & HIGH_BITS) != 0) return true;
        }
        for (; at < end; at++) {
            if (Raw.getByte(bytes, at) < 0) return true;
        }
        return false;
    }

    /** The first index in [from, to) that holds {@code wanted}, or -1. */
    public static int indexOfByte(Object bytes, byte wanted, int from, int to) {
        long pattern = (wanted & 0xff) * ONES;
        int index = from;
        for (; index <= to - 8; index += 8) {
            long difference = Raw.getLong(bytes, DATA + index) ^ pattern;
            long zeroBytes = difference - ONES & ~difference & HIGH_BITS;
            if (zeroBytes != 0) return index + (Long.numberOfTrailingZeros(zeroBytes) >> 3);
        }
        for (; index < to; index++) {
            if (Raw.getByte(bytes, DATA + index) == wanted) return index;
        }
        return -1;
    }

    /** A new string of UTF-16 units held in a char[], a byte[] or a String, in its most compact form. */
    public static String ofChars(Object chars, int offset, int count) {
        int start = DATA + 2 * offset;
        int inFours = count & ~3;
        // A NUL counts as non-ASCII, as it does on ART: subtracting one sets its bit 7.
        long union = 0;
        for (int i = 0; i < inFours; i += 4) {
            long units = Raw.getLong(chars, start + 2 * i);
            union |= units | units - UNIT_ONES & UNIT_ONES * 0x80;
        }
        for (int i = inFours; i < count; i++) {
            int unit = Raw.getChar(chars, start + 2 * i);
            union |= unit | unit - 1 & 0x80;
        }
        if ((union & UNIT_ONES * 0xff00) != 0) return copyOf(chars, 2 * offset, 2 * count, UTF16);
        String string = Raw.newString(count, (union & UNIT_ONES * 0x80) == 0 ? PLAIN : PADDED);
        for (int i = 0; i < inFours; i += 4) {
            long units = Raw.getLong(chars, start + 2 * i);
            long pairs = (units | units >>> 8) & 0x0000ffff0000ffffL;
            Raw.putInt(string, DATA + i, (int) (pairs | pairs >>> 16));
        }
        for (int i = inFours; i < count; i++) Raw.putByte(string, DATA + i, Raw.getByte(chars, start + 2 * i));
        return string;
    }

    /** Widens bounds-checked Latin-1 bytes into the UTF-16 units of a char[], a byte[] or a String. */
    public static void inflate(Object bytes, int offset, Object chars, int charOffset, int count) {
        int from = DATA + offset;
        int to = DATA + 2 * charOffset;
        for (int i = 0; i < count; i++) {
            Raw.putChar(chars, to + 2 * i, (char) (Raw.getByte(bytes, from + i) & 0xff));
        }
    }

    /** Stands in for System.arraycopy inside the string classes, where a source may be a String. */
    public static void arraycopy(Object source, int from, Object target, int to, int length) {
        if (source instanceof String) {
            ArrayMemory.copyBytes(Raw.asBytes(source), from, (byte[]) target, to, length);
        } else {
            System.arraycopy(source, from, target, to, length);
        }
    }
}
