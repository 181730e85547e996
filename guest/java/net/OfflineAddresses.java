package java.net;

import dexheap.io.Refusals;
import java.util.Arrays;

/** A resolver that knows only the device itself. */
final class OfflineAddresses implements InetAddressImpl {
    private static final String LOCALHOST = "localhost";

    @Override
    public String getLocalHostName() {
        return LOCALHOST;
    }

    @Override
    public InetAddress[] lookupAllHostAddr(String host) throws UnknownHostException {
        if (!host.equalsIgnoreCase(LOCALHOST)) throw Refusals.lookUp(host);
        return new InetAddress[] {loopbackAddress()};
    }

    @Override
    public String getHostByAddr(byte[] address) throws UnknownHostException {
        if (!Arrays.equals(address, loopbackAddress().getAddress())) throw new UnknownHostException();
        return LOCALHOST;
    }

    @Override
    public InetAddress anyLocalAddress() {
        return new Inet4Address("0.0.0.0", new byte[4]);
    }

    @Override
    public InetAddress loopbackAddress() {
        return new Inet4Address(LOCALHOST, new byte[] {127, 0, 0, 1});
    }

    @Override
    public boolean isReachable(InetAddress address, int timeout, NetworkInterface through, int ttl) {
        return false;
    }
}
