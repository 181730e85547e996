package java.lang.reflect;

import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.Members;
import dexheap.vm.Raw;

@Patch(Executable.class)
abstract class ExecutablePatch {
    @Replace
    private Parameter[] getParameters0() {
        return Members.parameters(Raw.cast(this));
    }

    /** Dex files carry no type annotations. */
    @Replace
    byte[] getTypeAnnotationBytes0() {
        return null;
    }
}

@Patch(Field.class)
final class FieldPatch {
    @Replace
    private byte[] getTypeAnnotationBytes0() {
        return null;
    }
}
