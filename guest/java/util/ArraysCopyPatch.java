package java.util;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.ArrayMemory;
import dexheap.vm.Raw;

/** Copies without reflection. The byte forms also accept a String, which boot code passes as its own bytes. */
@Patch(Arrays.class)
final class ArraysCopyPatch {
    @Replace
    public static <T> T[] copyOf(T[] original, int length) {
        return Raw.cast(ArrayMemory.resized(Objects.requireNonNull(original), length));
    }

    @Replace
    public static byte[] copyOf(byte[] original, int length) {
        byte[] copy = new byte[length];
        Raw.copy(original, ArrayMemory.DATA, copy, ArrayMemory.DATA, Math.min(length, original.length));
        return copy;
    }

    @Replace
    public static byte[] copyOfRange(byte[] original, int from, int to) {
        if (from > to) throw new IllegalArgumentException(from + " > " + to);
        byte[] copy = new byte[to - from];
        ArrayMemory.copyBytes(original, from, copy, 0, Math.min(copy.length, original.length - from));
        return copy;
    }

    @Replace
    public static void fill(byte[] array, byte value) {
        Raw.fill(array, ArrayMemory.DATA, array.length, value);
    }

    @Replace
    public static void fill(byte[] array, int from, int to, byte value) {
        Arrays.rangeCheck(array.length, from, to);
        Raw.fill(array, ArrayMemory.DATA + from, to - from, value);
    }

    @Replace
    public static void fill(boolean[] array, boolean value) {
        Raw.fill(array, ArrayMemory.DATA, array.length, (byte) (value ? 1 : 0));
    }
}
