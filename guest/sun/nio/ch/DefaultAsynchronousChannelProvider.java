package sun.nio.ch;

import dexheap.io.Refusals;
import java.io.IOException;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.spi.AsynchronousChannelProvider;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;

/** Refuses every asynchronous network channel. */
public final class DefaultAsynchronousChannelProvider extends AsynchronousChannelProvider {
    private DefaultAsynchronousChannelProvider() {}

    public static AsynchronousChannelProvider get() {
        return new DefaultAsynchronousChannelProvider();
    }

    @Override
    public AsynchronousChannelGroup openAsynchronousChannelGroup(int threads, ThreadFactory factory) throws IOException {
        throw Refusals.socket();
    }

    @Override
    public AsynchronousChannelGroup openAsynchronousChannelGroup(ExecutorService executor, int size) throws IOException {
        throw Refusals.socket();
    }

    @Override
    public AsynchronousServerSocketChannel openAsynchronousServerSocketChannel(AsynchronousChannelGroup group)
            throws IOException {
        throw Refusals.socket();
    }

    @Override
    public AsynchronousSocketChannel openAsynchronousSocketChannel(AsynchronousChannelGroup group) throws IOException {
        throw Refusals.socket();
    }
}
