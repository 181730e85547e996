package java.util.zip;

import dexheap.build.Patch;
import dexheap.build.Replace;

// One byte is too little work for a native call, and a table would count on the heap.

@Patch(CRC32.class)
final class Crc32Patch {
    private static final int POLYNOMIAL = 0xedb88320;

    @Replace
    private static int update(int previous, int value) {
        int crc = ~previous ^ (value & 0xff);
        for (int bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (POLYNOMIAL & -(crc & 1));
        return ~crc;
    }
}

@Patch(Adler32.class)
final class Adler32Patch {
    private static final int MODULUS = 65521;

    @Replace
    private static int update(int previous, int value) {
        int low = ((previous & 0xffff) + (value & 0xff)) % MODULUS;
        return ((previous >>> 16) + low) % MODULUS << 16 | low;
    }
}
