package java.lang;

import dexheap.vm.Strings;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import sun.nio.cs.ISO_8859_1;
import sun.nio.cs.US_ASCII;
import sun.nio.cs.UTF_8;

/** Bytes to a new string. ASCII and Latin-1 input needs no temporary array. */
final class StringDecoding {
    private StringDecoding() {}

    /** The caller has checked the range. */
    static String decode(byte[] bytes, int offset, int length, Charset charset) {
        if (charset == UTF_8.INSTANCE || charset == ISO_8859_1.INSTANCE || charset == US_ASCII.INSTANCE) {
            int flags = Strings.latin1Flags(bytes, offset, length);
            if (flags == Strings.PLAIN || charset == ISO_8859_1.INSTANCE) {
                return Strings.copyOf(bytes, offset, length, flags);
            }
        }
        if (charset == UTF_8.INSTANCE) {
            byte[] units = StringUTF16.newBytesFor(length);
            return Strings.ofChars(units, 0, StringPatch.decodeUTF8_UTF16(bytes, offset, offset + length, units, 0, true));
        }
        CharBuffer chars = charset.decode(ByteBuffer.wrap(bytes, offset, length));
        return new String(chars.array(), chars.arrayOffset() + chars.position(), chars.remaining());
    }
}
