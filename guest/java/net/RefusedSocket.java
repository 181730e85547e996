package java.net;

import dexheap.io.Refusals;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import sun.net.PlatformSocketImpl;

/** A socket that can never be created, so that nothing which needs one succeeds. */
final class RefusedSocket extends SocketImpl implements PlatformSocketImpl {
    @Override
    protected void create(boolean stream) throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected void connect(String host, int port) throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected void connect(InetAddress address, int port) throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected void connect(SocketAddress address, int timeout) throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected void bind(InetAddress host, int port) throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected void listen(int backlog) throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected void accept(SocketImpl accepted) throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected InputStream getInputStream() throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected OutputStream getOutputStream() throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected int available() throws IOException {
        throw Refusals.socket();
    }

    @Override
    protected void sendUrgentData(int data) throws IOException {
        throw Refusals.socket();
    }

    @Override
    public void setOption(int option, Object value) throws SocketException {
        throw Refusals.socket();
    }

    @Override
    public Object getOption(int option) throws SocketException {
        throw Refusals.socket();
    }

    @Override
    protected void close() {}
}
