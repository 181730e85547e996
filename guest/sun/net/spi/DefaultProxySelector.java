package sun.net.spi;

import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;

/** No connection can be made, so there is no proxy to choose. */
public class DefaultProxySelector extends ProxySelector {
    private static final int SOCKS_VERSION = 5;

    @Override
    public List<Proxy> select(URI uri) {
        if (uri == null) throw new IllegalArgumentException("A URI is required");
        return List.of(Proxy.NO_PROXY);
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {}

    public static int socksProxyVersion() {
        return SOCKS_VERSION;
    }
}
