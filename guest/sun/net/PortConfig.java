package sun.net;

/** Linux's default range of ephemeral ports, which SocketPermission compares against. */
public final class PortConfig {
    private PortConfig() {}

    public static int getLower() {
        return 32768;
    }

    public static int getUpper() {
        return 60999;
    }
}
