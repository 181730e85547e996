package dexheap.test;

import java.lang.ref.Reference;

/** Works under any runner. Under {@code dexheap test}, a failure also says what holds the object. */
public final class Leaks {
    private static final int ATTEMPTS = 3;

    private Leaks() {}

    /** The caller must hold the object through {@code reference} alone, which is a weak one. */
    public static void assertCollected(Reference<?> reference) {
        for (int i = 0; i < ATTEMPTS; i++) {
            Runtime.getRuntime().gc();
            if (isCleared(reference)) return;
            // What a finalizer holds goes only after it has run.
            System.runFinalization();
        }
        String path = pathTo(reference);
        throw new AssertionError(nameOf(reference) + " has not been collected." + path);
    }

    // These are methods of their own, so that no register of the caller is left holding the object.

    private static boolean isCleared(Reference<?> reference) {
        return reference.get() == null;
    }

    private static String nameOf(Reference<?> reference) {
        Object object = reference.get();
        return object == null ? "The object" : object.getClass().getName();
    }

    /** dexheap replaces this. */
    private static String pathTo(Reference<?> reference) {
        return "";
    }
}
