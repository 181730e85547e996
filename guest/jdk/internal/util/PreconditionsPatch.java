package jdk.internal.util;

import dexheap.build.Patch;
import dexheap.build.Replace;
import java.util.List;

/** The same messages without a Formatter, which every list would otherwise bring into a release build. */
@Patch(Preconditions.class)
final class PreconditionsPatch {
    @Replace
    private static String outOfBoundsMessage(String check, List<? extends Number> values) {
        Number first = values.get(0);
        String subject = check.equals("checkIndex") ? "Index " + first
                : check.equals("checkFromToIndex") ? "Range [" + first + ", " + values.get(1) + ")"
                : "Range [" + first + ", " + first + " + " + values.get(1) + ")";
        return subject + " out of bounds for length " + values.get(values.size() - 1);
    }
}
