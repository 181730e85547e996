package java.lang.invoke;

import dexheap.build.Alias;
import dexheap.build.Patch;
import java.lang.reflect.AccessibleObject;
import java.nio.ByteBuffer;

// Views of the library's private members, for this package alone. They only alias, so they change nothing.

@Patch(ByteBuffer.class)
abstract class BufferMemory {
    @Alias long address;
    @Alias byte[] hb;
}

@Patch(AccessibleObject.class)
class AccessOverride {
    @Alias boolean override;
}
