package javax.crypto;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;

/** Android limits no key size and asks no provider for a signature. */
@Patch(JceSecurity.class)
final class JceSecurityPatch {
    @Alias private static CryptoPermissions defaultPolicy;

    @Replace
    private static void setupJurisdictionPolicies() throws Exception {
        defaultPolicy = new CryptoPermissions();
        defaultPolicy.add(CryptoAllPermission.INSTANCE);
    }

    @Replace
    static Exception getVerificationResult(Provider provider) {
        return null;
    }
}

@Patch(Cipher.class)
final class CipherPatch {
    /** Gives the algorithm, mode and padding, with Android's spellings and defaults turned into the JDK's. */
    @Replace
    private static String[] tokenizeTransformation(String transformation) throws NoSuchAlgorithmException {
        if (transformation == null) throw new NoSuchAlgorithmException("No transformation given");
        // A padding's name may itself hold a slash, as SHA-512/256 does.
        String[] parts = transformation.split("/", 3);
        String algorithm = parts[0].trim();
        if (parts.length == 2 || algorithm.isEmpty()) {
            throw new NoSuchAlgorithmException("Invalid transformation format:" + transformation);
        }
        boolean isRsa = algorithm.equalsIgnoreCase("RSA");
        if (parts.length == 1) return new String[] {algorithm, isRsa ? "ECB" : null, isRsa ? "NoPadding" : null};
        String mode = parts[1].trim();
        String padding = parts[2].trim();
        return new String[] {
            algorithm,
            isRsa && mode.equalsIgnoreCase("None") ? "ECB" : mode,
            padding.equalsIgnoreCase("PKCS7Padding") ? "PKCS5Padding" : padding,
        };
    }
}
