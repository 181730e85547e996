package java.security;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import dexheap.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Properties;

@Patch(Security.class)
final class SecurityPatch {
    @Alias private static Properties props;
    @Alias private static Properties initialSecurityProperties;

    /** Reads a resource, since opening a file would keep the providers out of the boot image. */
    @Replace
    private static void initialize() {
        props = new Properties();
        try {
            props.load(Resources.open(0, "java/security/security.properties"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        initialSecurityProperties = (Properties) props.clone();
    }
}
