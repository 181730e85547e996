package dexheap.android;

import dexheap.io.Descriptors;
import dexheap.io.Errno;
import java.io.FileOutputStream;
import java.io.IOException;

/** Behind {@code Debug.dumpHprofData}. */
public final class HeapDumps {
    private HeapDumps() {}

    public static void dump(String path) throws IOException {
        try (FileOutputStream file = new FileOutputStream(path)) {
            Errno.check("write", write(Descriptors.numberOf(file.getFD()), path));
        }
    }

    /** Allocates nothing in the heap that it describes. Returns 0 or a negated errno. */
    private static native int write(int fd, String path);
}
