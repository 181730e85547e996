package java.lang;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.ArrayMemory;
import dexheap.vm.Raw;
import dexheap.vm.Strings;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;

/** Factories that allocate a string once and fill it in place, and the methods that programs call most. */
@Patch(String.class)
final class StringPatch {
    private static final int DATA = ArrayMemory.DATA;

    public static String create(String original) {
        return Strings.copyOf(original, 0, original.value().length, Strings.flags(original));
    }

    public static String create(char[] chars) {
        return Strings.ofChars(chars, 0, chars.length);
    }

    public static String create(char[] chars, int offset, int count) {
        String.checkBoundsOffCount(offset, count, chars.length);
        return Strings.ofChars(chars, offset, count);
    }

    public static String create(StringBuilder builder) {
        return builder.length() == 0 ? Raw.newString(0, Strings.PLAIN) : builder.toString();
    }

    public static String create(byte[] bytes, int offset, int length, Charset charset) {
        Objects.requireNonNull(charset);
        String.checkBoundsOffCount(offset, length, bytes.length);
        return StringDecoding.decode(bytes, offset, length, charset);
    }

    @Replace
    public String intern() {
        return Strings.intern(Raw.cast(this));
    }

    @Replace
    byte coder() {
        return Strings.coder(Raw.cast(this));
    }

    @Replace
    boolean isLatin1() {
        return (Strings.flags(Raw.cast(this)) & Strings.UTF16) == 0;
    }

    @Replace
    public int length() {
        return Raw.length(this) >> Strings.coder(Raw.cast(this));
    }

    @Replace
    public char charAt(int index) {
        int byteLength = Raw.length(this);
        if (isLatin1()) {
            if (index >= 0 && index < byteLength) return (char) (Raw.getByte(this, DATA + index) & 0xff);
        } else if (index >= 0 && index < byteLength >> 1) {
            return Raw.getChar(this, DATA + 2 * index);
        }
        throw Strings.noSuchIndex(length(), index);
    }

    @Replace
    public boolean equals(Object other) {
        if (this == other) return true;
        if (!(other instanceof String)) return false;
        int byteLength = Raw.length(this);
        return byteLength == Raw.length(other)
                && coder() == Strings.coder(Raw.cast(other))
                && Raw.mismatch(this, DATA, other, DATA, byteLength) < 0;
    }

    @Replace
    public int hashCode() {
        int hash = Strings.hash(Raw.cast(this));
        return hash != 0 ? hash : computeHash();
    }

    private int computeHash() {
        int hash = 0;
        int end = DATA + Raw.length(this);
        if (isLatin1()) {
            int at = DATA;
            // Four chars a step shortens the chain of dependent multiplications.
            for (; at <= end - 4; at += 4) {
                int word = Raw.getInt(this, at);
                hash = hash * (31 * 31 * 31 * 31) + (word & 0xff) * (31 * 31 * 31) + (word >> 8 & 0xff) * (31 * 31)
                        + (word >> 16 & 0xff) * 31 + (word >>> 24);
            }
            for (; at < end; at++) hash = hash * 31 + (Raw.getByte(this, at) & 0xff);
        } else {
            for (int at = DATA; at < end; at += 2) hash = hash * 31 + Raw.getChar(this, at);
        }
        Strings.setHash(Raw.cast(this), hash);
        return hash;
    }

    @Replace
    public String substring(int begin, int end) {
        int length = length();
        String.checkBoundsBeginEnd(begin, end, length);
        int count = end - begin;
        if (count == length) return Raw.cast(this);
        if (count == 0) return "";
        int flags = Strings.flags(Raw.cast(this));
        if (flags == Strings.UTF16) return Strings.ofChars(this, begin, count);
        if (flags == Strings.PADDED) flags = Strings.latin1Flags(this, begin, count);
        return Strings.copyOf(this, begin, count, flags);
    }

    @Replace
    public String concat(String suffix) {
        if (suffix.isEmpty()) return Raw.cast(this);
        int flags = Math.min(Strings.flags(Raw.cast(this)) | Strings.flags(suffix), Strings.UTF16);
        byte coder = (byte) (flags >> 1);
        int byteLength = length() + suffix.length() << coder;
        if (byteLength < 0) throw new OutOfMemoryError("Overflow: String length out of range");
        String joined = Raw.newString(byteLength, flags);
        getBytes(Raw.asBytes(joined), 0, coder);
        suffix.getBytes(Raw.asBytes(joined), length(), coder);
        return joined;
    }

    @Replace
    void getBytes(byte[] target, int targetIndex, byte targetCoder) {
        if (coder() == targetCoder) {
            ArrayMemory.copyBytes(Raw.asBytes(this), 0, target, targetIndex << targetCoder, Raw.length(this));
        } else {
            StringLatin1.inflate(Raw.asBytes(this), 0, target, targetIndex, Raw.length(this));
        }
    }

    @Replace
    public static String valueOf(char unit) {
        if (unit > 0xff) {
            String wide = Raw.newString(2, Strings.UTF16);
            Raw.putChar(wide, DATA, unit);
            return wide;
        }
        String narrow = Raw.newString(1, (byte) unit > 0 ? Strings.PLAIN : Strings.PADDED);
        Raw.putByte(narrow, DATA, (byte) unit);
        return narrow;
    }

    @Alias
    private static native byte[] getBytesNoRepl1(String string, Charset charset);

    @Alias
    static native int decodeUTF8_UTF16(byte[] bytes, int from, int to, byte[] units, int unitIndex, boolean replace);

    /** The library may answer with the string's own bytes, which here are no real array. */
    @Replace
    static byte[] getBytesNoRepl(String string, Charset charset) throws CharacterCodingException {
        try {
            byte[] bytes = getBytesNoRepl1(string, charset);
            return (Object) bytes == string ? Arrays.copyOf(bytes, bytes.length) : bytes;
        } catch (IllegalArgumentException wrapper) {
            throw (CharacterCodingException) wrapper.getCause();
        }
    }
}
