package java.net;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Refusals;
import sun.net.PlatformSocketImpl;

@Patch(SocketImpl.class)
final class SocketImplPatch {
    @Replace
    @SuppressWarnings("unchecked")
    static <S extends SocketImpl & PlatformSocketImpl> S createPlatformSocketImpl(boolean server) {
        return (S) new RefusedSocket();
    }
}

@Patch(DatagramSocket.class)
final class DatagramSocketPatch {
    @Alias static SocketAddress NO_DELEGATE;

    @Replace
    static <T extends DatagramSocket> T createDelegate(SocketAddress local, Class<T> type) throws SocketException {
        if (local == NO_DELEGATE) return null;
        throw Refusals.socket();
    }
}

@Patch(InetAddressImplFactory.class)
final class InetAddressImplFactoryPatch {
    @Replace
    static InetAddressImpl create() {
        return new OfflineAddresses();
    }
}

@Patch(InetAddress.class)
final class InetAddressPatch {
    @Replace
    private static void init() {}
}

@Patch(Inet4Address.class)
final class Inet4AddressPatch {
    @Replace
    private static void init() {}
}

@Patch(Inet6Address.class)
final class Inet6AddressPatch {
    @Replace
    private static void init() {}
}

@Patch(DatagramPacket.class)
final class DatagramPacketPatch {
    @Replace
    private static void init() {}
}

/** The guest has no network interfaces. */
@Patch(value = NetworkInterface.class, clinit = Patch.Clinit.REPLACE)
final class NetworkInterfacePatch {
    @Replace
    private static NetworkInterface[] getAll() throws SocketException {
        return new NetworkInterface[0];
    }

    @Replace
    private static NetworkInterface getByName0(String name) {
        return null;
    }

    @Replace
    private static NetworkInterface getByIndex0(int index) {
        return null;
    }

    @Replace
    private static NetworkInterface getByInetAddress0(InetAddress address) {
        return null;
    }

    @Replace
    private static boolean boundInetAddress0(InetAddress address) {
        return false;
    }
}
