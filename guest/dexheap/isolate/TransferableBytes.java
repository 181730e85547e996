package dexheap.isolate;

import dexheap.vm.Isolates;
import java.util.Objects;

/**
 * Bytes outside the heap, which a message moves rather than copies: the sender's object is then empty. An isolate may
 * hold as many bytes this way as its heap's limit.
 */
public final class TransferableBytes {
    // The VM makes these objects, and sets both.
    private int key;
    private int length;

    private TransferableBytes() {}

    public static TransferableBytes of(byte[] bytes) {
        return of(bytes, 0, bytes.length);
    }

    /** Copies the bytes out of the heap. */
    public static TransferableBytes of(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (!Isolates.admitsBytes(length)) {
            Runtime.getRuntime().gc();
            System.runFinalization();
        }
        return Isolates.copyOut(bytes, offset, length);
    }

    public int length() {
        return length;
    }

    /**
     * Copies the bytes into the heap, and leaves this empty.
     *
     * @throws IllegalStateException if they have been sent or taken
     */
    public byte[] take() {
        byte[] bytes = new byte[Isolates.hasBytes(this) ? length : 0];
        if (Isolates.moveBytes(this, bytes)) return bytes;
        throw new IllegalStateException("The bytes have already been sent or taken");
    }

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
        Isolates.moveBytes(this, null);
    }
}
