package dexheap.android;

import java.io.InputStream;
import java.util.Objects;

/** A file of an APK, which the VM holds unpacked. */
final class EntryStream extends InputStream {
    private final int handle;
    private int position;
    private int mark;

    EntryStream(int handle) {
        this.handle = handle;
    }

    @Override
    public int available() {
        return size(handle) - position;
    }

    @Override
    public int read() {
        return available() == 0 ? -1 : byteAt(handle, position++);
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, into.length);
        int count = Math.min(length, available());
        copy(handle, position, into, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public boolean markSupported() {
        return true;
    }

    @Override
    public void mark(int limit) {
        mark = position;
    }

    @Override
    public void reset() {
        position = mark;
    }

    private static native int size(int handle);

    private static native int byteAt(int handle, int position);

    private static native void copy(int handle, int position, byte[] into, int offset, int count);
}
