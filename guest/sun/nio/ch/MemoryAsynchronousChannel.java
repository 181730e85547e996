package sun.nio.ch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;

/** Files in memory never make a caller wait, so each operation is done at once. Only handlers run later. */
public final class MemoryAsynchronousChannel extends AsynchronousFileChannel {
    private interface Operation<V> {
        V run() throws IOException;
    }

    private final FileChannelImpl file;
    private final Executor executor;

    public MemoryAsynchronousChannel(FileChannel file, Executor executor) {
        this.file = (FileChannelImpl) file;
        this.file.setUninterruptible();
        this.executor = executor == null ? ForkJoinPool.commonPool() : executor;
    }

    private static <V> CompletableFuture<V> start(Operation<V> operation) {
        try {
            return CompletableFuture.completedFuture(operation.run());
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private <V, A> void start(Operation<V> operation, A attachment, CompletionHandler<V, ? super A> handler) {
        Objects.requireNonNull(handler);
        start(operation).whenCompleteAsync((value, failure) -> {
            if (failure == null) handler.completed(value, attachment);
            else handler.failed(failure, attachment);
        }, executor);
    }

    @Override
    public Future<Integer> read(ByteBuffer into, long position) {
        return start(() -> file.read(into, position));
    }

    @Override
    public <A> void read(ByteBuffer into, long position, A attachment, CompletionHandler<Integer, ? super A> handler) {
        start(() -> file.read(into, position), attachment, handler);
    }

    @Override
    public Future<Integer> write(ByteBuffer from, long position) {
        return start(() -> file.write(from, position));
    }

    @Override
    public <A> void write(ByteBuffer from, long position, A attachment, CompletionHandler<Integer, ? super A> handler) {
        start(() -> file.write(from, position), attachment, handler);
    }

    @Override
    public Future<FileLock> lock(long position, long size, boolean shared) {
        return start(() -> tryLock(position, size, shared));
    }

    @Override
    public <A> void lock(long position, long size, boolean shared, A attachment, CompletionHandler<FileLock, ? super A> handler) {
        start(() -> tryLock(position, size, shared), attachment, handler);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return file.acquire(new MemoryFileLock(this, position, size, shared));
    }

    @Override
    public long size() throws IOException {
        return file.size();
    }

    @Override
    public AsynchronousFileChannel truncate(long size) throws IOException {
        file.truncate(size);
        return this;
    }

    @Override
    public void force(boolean metadata) throws IOException {
        file.force(metadata);
    }

    @Override
    public boolean isOpen() {
        return file.isOpen();
    }

    @Override
    public void close() throws IOException {
        MemoryFileLock.releaseAll(this);
        file.close();
    }
}
