package java.lang;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;

@Patch(AbstractStringBuilder.class)
final class BuilderSerializationPatch {
    @Alias private static byte[] EMPTYVALUE;
    @Alias byte[] value;

    /** Deserialization finds this by reflection, which hides the class's members unless they are public or protected. */
    @Replace
    protected BuilderSerializationPatch() {
        value = EMPTYVALUE;
    }
}
