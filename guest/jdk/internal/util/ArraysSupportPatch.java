package jdk.internal.util;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Raw;

@Patch(ArraysSupport.class)
final class ArraysSupportPatch {
    /** Answers with the index of the first difference, or with the complement of the count left to compare: none. */
    @Replace
    public static int vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int shift) {
        int at = Raw.mismatch(a, (int) aOffset, b, (int) bOffset, length << shift);
        return at < 0 ? ~0 : at >> shift;
    }
}
