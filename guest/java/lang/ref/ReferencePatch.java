package java.lang.ref;

import dexheap.build.Delete;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.vm.References;
import jdk.internal.access.JavaLangRefAccess;
import jdk.internal.access.SharedSecrets;

/** The collector stops every thread, so the referent is an ordinary field. {@link References} does the rest. */
@Patch(value = Reference.class, clinit = Patch.Clinit.REPLACE)
abstract class ReferencePatch {
    /** Volatile, so that compiled code does not keep a value that the collector has since cleared. */
    @Replace volatile Object referent;

    static {
        SharedSecrets.setJavaLangRefAccess(new ReferenceProcessing());
    }

    @Replace
    boolean refersToImpl(Object object) {
        return referent == object;
    }

    @Replace
    private void clear0() {
        referent = null;
    }

    @Delete
    private native boolean refersTo0(Object object);

    @Delete
    private static native void processPendingReferences();

    @Delete
    private static native boolean waitForReferenceProcessing();

    @Delete
    private static native Reference<?> getAndClearReferencePendingList();

    @Delete
    private static native boolean hasReferencePendingList();

    @Delete
    private static native void waitForReferencePendingList();
}

@Patch(PhantomReference.class)
class PhantomReferencePatch {
    @Delete
    native boolean refersToImpl(Object object);

    @Delete
    private native boolean refersTo0(Object object);
}

final class ReferenceProcessing implements JavaLangRefAccess {
    @Override
    public boolean waitForReferenceProcessing() {
        return References.processPending();
    }

    @Override
    public void runFinalization() {
        References.runFinalization();
    }
}
