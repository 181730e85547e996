package sun.security.provider;

import java.security.SecureRandomSpi;

/** The default SecureRandom: the host's cryptographic generator, which no seed can make predictable. */
public class NativePRNG extends SecureRandomSpi {
    private static final long serialVersionUID = 1;

    static boolean isAvailable() {
        return true;
    }

    @Override
    protected void engineSetSeed(byte[] seed) {}

    @Override
    protected void engineNextBytes(byte[] bytes) {
        fill(bytes, bytes.length);
    }

    @Override
    protected byte[] engineGenerateSeed(int length) {
        byte[] seed = new byte[length];
        engineNextBytes(seed);
        return seed;
    }

    private static native void fill(byte[] bytes, int length);

    public static final class Blocking extends NativePRNG {
        private static final long serialVersionUID = 1;
    }

    public static final class NonBlocking extends NativePRNG {
        private static final long serialVersionUID = 1;
    }
}
