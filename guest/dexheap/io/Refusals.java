package dexheap.io;

import dexheap.vm.Vm;
import java.io.IOException;
import java.net.SocketException;
import java.net.UnknownHostException;

/** What the guest is told when it asks for the outside world: the same as an Android app without the permission. */
public final class Refusals {
    private Refusals() {}

    public static SocketException socket() {
        return new SocketException("socket failed: " + Errno.describe(Errno.EACCES));
    }

    public static UnknownHostException lookUp(String host) {
        return new UnknownHostException("Unable to resolve host \"" + host + "\": No address associated with hostname");
    }

    public static IOException process() {
        return new IOException("error=" + Errno.EACCES + ", " + Errno.reason(Errno.EACCES));
    }

    /** Ends the run, for something that Android has and this library lacks. The result is only there to be thrown. */
    public static Error unsupported(String feature) {
        Vm.unsupported(feature);
        return new AssertionError(feature);
    }
}
