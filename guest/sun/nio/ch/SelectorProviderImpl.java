package sun.nio.ch;

import dexheap.io.Refusals;
import java.io.IOException;
import java.net.ProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;

/** Refuses every network channel. */
public final class SelectorProviderImpl extends SelectorProvider {
    @Override
    public DatagramChannel openDatagramChannel() throws IOException {
        throw Refusals.socket();
    }

    @Override
    public DatagramChannel openDatagramChannel(ProtocolFamily family) throws IOException {
        throw Refusals.socket();
    }

    @Override
    public ServerSocketChannel openServerSocketChannel() throws IOException {
        throw Refusals.socket();
    }

    @Override
    public SocketChannel openSocketChannel() throws IOException {
        throw Refusals.socket();
    }

    @Override
    public Pipe openPipe() {
        throw Refusals.unsupported("java.nio.channels.Pipe");
    }

    @Override
    public AbstractSelector openSelector() {
        throw Refusals.unsupported("java.nio.channels.Selector");
    }
}
