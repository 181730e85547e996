import java.io.*;
import java.util.*;

/** LZW compression and back, through byte streams with 12-bit codes. SIZE is the text's length in kilobytes. */
public class Main {
    static final int CODE_BITS = 12, CODES = 1 << CODE_BITS, SLOTS = 2 * CODES;

    static final class CodeWriter {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int bits, bitCount;

        void write(int code) {
            bits = bits << CODE_BITS | code;
            for (bitCount += CODE_BITS; bitCount >= 8; bitCount -= 8) bytes.write(bits >>> bitCount - 8);
        }

        byte[] finish() {
            if (bitCount > 0) bytes.write(bits << 8 - bitCount);
            return bytes.toByteArray();
        }
    }

    static final class CodeReader {
        final ByteArrayInputStream bytes;
        int bits, bitCount;

        CodeReader(byte[] packed) { bytes = new ByteArrayInputStream(packed); }

        int read() {
            for (; bitCount < CODE_BITS; bitCount += 8) {
                int next = bytes.read();
                if (next < 0) return -1;
                bits = bits << 8 | next;
            }
            bitCount -= CODE_BITS;
            return bits >>> bitCount & CODES - 1;
        }
    }

    static byte[] compress(byte[] text) {
        CodeWriter out = new CodeWriter();
        int[] keys = new int[SLOTS];
        short[] codes = new short[SLOTS];
        Arrays.fill(keys, -1);
        int prefix = text[0] & 0xff, nextCode = 256;
        for (int i = 1; i < text.length; i++) {
            int key = prefix << 8 | text[i] & 0xff, slot = key * 0x9e3779b1 >>> 31 - CODE_BITS;
            while (keys[slot] != key && keys[slot] != -1) slot = (slot + 1) % SLOTS;
            if (keys[slot] == key) {
                prefix = codes[slot];
                continue;
            }
            out.write(prefix);
            prefix = text[i] & 0xff;
            if (nextCode < CODES) {
                keys[slot] = key;
                codes[slot] = (short) nextCode++;
            } else {
                Arrays.fill(keys, -1);
                nextCode = 256;
            }
        }
        out.write(prefix);
        return out.finish();
    }

    static byte[] expand(byte[] packed) {
        CodeReader in = new CodeReader(packed);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        byte[][] phrases = new byte[CODES][];
        for (int i = 0; i < 256; i++) phrases[i] = new byte[] {(byte) i};
        byte[] previous = null;
        for (int code, nextCode = 256; (code = in.read()) >= 0; ) {
            if (previous != null && nextCode == CODES) nextCode = 256;
            else if (previous != null) {
                byte[] longer = Arrays.copyOf(previous, previous.length + 1);
                longer[previous.length] = code == nextCode ? previous[0] : phrases[code][0];
                phrases[nextCode++] = longer;
            }
            previous = phrases[code];
            out.write(previous, 0, previous.length);
        }
        return out.toByteArray();
    }

    static long run(int size) {
        String[] words = "the a heap of phone is small and each object must fit in it or else collector runs again until none left".split(" ");
        StringBuilder builder = new StringBuilder();
        for (int seed = 1; builder.length() < size * 1024; seed = seed * 1103515245 + 12345) {
            builder.append(words[(seed >>> 16) % words.length]).append((seed >>> 8 & 15) == 0 ? '\n' : ' ');
        }
        byte[] text = builder.toString().getBytes(java.nio.charset.StandardCharsets.UTF_8), packed = compress(text);
        if (!Arrays.equals(text, expand(packed))) throw new AssertionError("the text did not come back");
        return (long) packed.length << 32 ^ Arrays.hashCode(packed);
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
