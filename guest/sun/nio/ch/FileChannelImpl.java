package sun.nio.ch;

import dexheap.io.Descriptors;
import dexheap.io.Errno;
import dexheap.io.Posix;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedBuffers;
import java.nio.MappedByteBuffer;
import java.nio.channels.*;
import java.util.Objects;
import jdk.internal.access.SharedSecrets;

/** A channel to a file in memory. No call blocks, so an interrupt matters only if it came before. */
public final class FileChannelImpl extends FileChannel {
    private static final int CHUNK_BYTES = 16 * 1024;

    private final FileDescriptor descriptor;
    private final boolean readable;
    private final boolean writable;
    /** The stream that shares the descriptor and closes with the channel, if there is one. */
    private final Closeable stream;
    private final Object positionLock = new Object();
    private boolean interruptible = true;

    private FileChannelImpl(FileDescriptor descriptor, boolean readable, boolean writable, Closeable stream) {
        this.descriptor = descriptor;
        this.readable = readable;
        this.writable = writable;
        this.stream = stream;
        if (stream == null) SharedSecrets.getJavaIOFileDescriptorAccess().registerCleanup(descriptor);
    }

    public static FileChannel open(
            FileDescriptor descriptor, String path, boolean readable, boolean writable, boolean direct, Object stream) {
        return new FileChannelImpl(descriptor, readable, writable, (Closeable) stream);
    }

    public void setUninterruptible() {
        interruptible = false;
    }

    @Override
    protected void implCloseChannel() throws IOException {
        MemoryFileLock.releaseAll(this);
        if (stream != null) stream.close();
        else SharedSecrets.getJavaIOFileDescriptorAccess().close(descriptor);
    }

    private void checkUsable() throws IOException {
        if (!isOpen()) throw new ClosedChannelException();
        if (interruptible && Thread.currentThread().isInterrupted()) {
            close();
            throw new ClosedByInterruptException();
        }
    }

    void checkReadable() throws IOException {
        checkUsable();
        if (!readable) throw new NonReadableChannelException();
    }

    void checkWritable() throws IOException {
        checkUsable();
        if (!writable) throw new NonWritableChannelException();
    }

    static void checkNotNegative(long value, String name) {
        if (value < 0) throw new IllegalArgumentException("Negative " + name);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        synchronized (positionLock) {
            return readAt(into, Posix.CURRENT);
        }
    }

    @Override
    public int read(ByteBuffer into, long position) throws IOException {
        checkNotNegative(position, "position");
        return readAt(into, position);
    }

    private int readAt(ByteBuffer into, long position) throws IOException {
        checkReadable();
        if (into.isReadOnly()) throw new IllegalArgumentException("Read-only buffer");
        if (!into.hasRemaining()) return 0;
        int total = transfer(into, position, false);
        return total == 0 ? -1 : total;
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        checkWritable();
        synchronized (positionLock) {
            return transfer(from, Posix.CURRENT, true);
        }
    }

    @Override
    public int write(ByteBuffer from, long position) throws IOException {
        checkNotNegative(position, "position");
        checkWritable();
        return transfer(from, position, true);
    }

    /** Moves bytes between the file and the buffer; one without an array goes through a small copy. */
    private int transfer(ByteBuffer buffer, long position, boolean writing) throws IOException {
        boolean inPlace = buffer.hasArray();
        byte[] bytes = inPlace ? buffer.array() : new byte[Math.min(buffer.remaining(), CHUNK_BYTES)];
        int fd = Descriptors.numberOf(descriptor);
        int total = 0;
        while (buffer.hasRemaining()) {
            int start = buffer.position();
            int offset = inPlace ? buffer.arrayOffset() + start : 0;
            int length = Math.min(buffer.remaining(), bytes.length);
            long at = position == Posix.CURRENT ? position : position + total;
            if (writing && !inPlace) buffer.get(start, bytes, 0, length);
            int count = (int) (writing
                    ? Errno.check("write", Posix.write(fd, bytes, offset, length, at))
                    : Errno.check("read", Posix.read(fd, bytes, offset, length, at)));
            if (!writing && !inPlace) buffer.put(start, bytes, 0, count);
            buffer.position(start + count);
            total += count;
            if (count < length) break;
        }
        return total;
    }

    @Override
    public long read(ByteBuffer[] buffers, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, buffers.length);
        checkReadable();
        synchronized (positionLock) {
            long total = 0;
            for (int i = offset; i < offset + length; i++) {
                int count = read(buffers[i]);
                if (count < 0) return total == 0 ? -1 : total;
                total += count;
                if (buffers[i].hasRemaining()) break;
            }
            return total;
        }
    }

    @Override
    public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, buffers.length);
        checkWritable();
        synchronized (positionLock) {
            long total = 0;
            for (int i = offset; i < offset + length; i++) total += write(buffers[i]);
            return total;
        }
    }

    @Override
    public long position() throws IOException {
        checkUsable();
        boolean appending = SharedSecrets.getJavaIOFileDescriptorAccess().getAppend(descriptor);
        return appending ? size() : Descriptors.seek(descriptor, Posix.CURRENT);
    }

    @Override
    public FileChannel position(long position) throws IOException {
        checkUsable();
        checkNotNegative(position, "position");
        synchronized (positionLock) {
            Descriptors.seek(descriptor, position);
        }
        return this;
    }

    @Override
    public long size() throws IOException {
        checkUsable();
        return Descriptors.stat(descriptor).size();
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        checkUsable();
        checkNotNegative(size, "size");
        checkWritable();
        synchronized (positionLock) {
            if (size < size()) Descriptors.resize(descriptor, size);
            else if (position() > size) position(size);
        }
        return this;
    }

    @Override
    public void force(boolean metadata) throws IOException {
        checkUsable();
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
        checkReadable();
        if (!target.isOpen()) throw new ClosedChannelException();
        if (target instanceof FileChannelImpl file) file.checkWritable();
        checkNotNegative(position, "position");
        checkNotNegative(count, "count");
        long wanted = Math.min(count, size() - position);
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
        long total = 0;
        while (total < wanted) {
            chunk.clear().limit((int) Math.min(wanted - total, CHUNK_BYTES));
            if (read(chunk, position + total) < 0) break;
            total += target.write(chunk.flip());
            if (chunk.hasRemaining()) break;
        }
        return total;
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) throws IOException {
        checkWritable();
        if (!source.isOpen()) throw new ClosedChannelException();
        checkNotNegative(position, "position");
        checkNotNegative(count, "count");
        if (position > size()) return 0;
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
        long total = 0;
        while (total < count) {
            chunk.clear().limit((int) Math.min(count - total, CHUNK_BYTES));
            if (source.read(chunk) <= 0) break;
            total += write(chunk.flip(), position + total);
        }
        return total;
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        checkUsable();
        Objects.requireNonNull(mode, "Mode is null");
        checkNotNegative(position, "position");
        checkNotNegative(size, "size");
        if (size > Integer.MAX_VALUE) throw new IllegalArgumentException("Size exceeds Integer.MAX_VALUE");
        checkNotNegative(position + size, "end of mapping");
        if (mode != MapMode.READ_ONLY) checkWritable();
        checkReadable();
        if (size() < position + size) {
            if (!writable) throw new IOException("Channel not open for writing - cannot extend file to required size");
            Errno.check("ftruncate", Posix.truncate(Descriptors.numberOf(descriptor), position + size));
        }
        return MappedBuffers.map(descriptor, mode, position, (int) size);
    }

    /** No other process can hold a lock, so there is never one to wait for. */
    @Override
    public FileLock lock(long position, long size, boolean shared) throws IOException {
        return tryLock(position, size, shared);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return acquire(new MemoryFileLock(this, position, size, shared));
    }

    FileLock acquire(MemoryFileLock lock) throws IOException {
        if (lock.isShared()) checkReadable();
        else checkWritable();
        lock.acquire(Descriptors.stat(descriptor).inode());
        return lock;
    }
}
