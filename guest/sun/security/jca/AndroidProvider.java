package sun.security.jca;

import dexheap.io.Refusals;
import java.security.Provider;
import java.security.Security;
import java.util.List;

/** A provider that Android apps ask for by name. It hands out the services of the JDK's providers. */
public abstract class AndroidProvider extends Provider {
    private static final long serialVersionUID = 1;
    private static final String[] BACKING = {"SUN", "SunRsaSign", "SunJCE", "SunEC", "SunJSSE"};
    private static final List<String> ANDROID_KEY_STORES = List.of("AndroidKeyStore", "AndroidCAStore", "BKS");

    private AndroidProvider(String name) {
        super(name, "1.0", "The OpenJDK providers, under Android's name " + name);
    }

    @Override
    public Service getService(String type, String algorithm) {
        if (type.equals("KeyStore") && ANDROID_KEY_STORES.contains(algorithm)) {
            throw Refusals.unsupported("the key store type " + algorithm);
        }
        for (String name : BACKING) {
            Provider backing = Security.getProvider(name);
            Service service = backing == null ? null : backing.getService(type, algorithm);
            if (service != null) return service;
        }
        return null;
    }

    public static final class OpenSsl extends AndroidProvider {
        private static final long serialVersionUID = 1;

        public OpenSsl() {
            super("AndroidOpenSSL");
        }
    }

    public static final class BouncyCastle extends AndroidProvider {
        private static final long serialVersionUID = 1;

        public BouncyCastle() {
            super("BC");
        }
    }
}
