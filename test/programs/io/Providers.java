// What the class library finds through providers: cryptography, random generators, logging and bundles.
import java.security.*;
import java.security.spec.*;
import java.util.*;
import java.util.logging.*;
import java.util.random.*;
import javax.crypto.*;
import javax.crypto.spec.*;

public class Providers {
    public static class Words extends ListResourceBundle {
        @Override
        protected Object[][] getContents() {
            return new Object[][] {{"hello", "Hello, {0}"}};
        }
    }

    public static void main(String[] args) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        KeyPair pair = generator.generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(pair.getPrivate());
        byte[] signed = signature.sign();
        signature.initVerify(pair.getPublic());
        System.out.println(signature.verify(signed));

        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[32], "AES"), new GCMParameterSpec(128, new byte[12]));
        System.out.println(HexFormat.of().formatHex(cipher.doFinal(new byte[5])) + " " + Cipher.getMaxAllowedKeyLength("AES"));
        System.out.println(UUID.randomUUID().equals(UUID.randomUUID()) + " " + SecureRandom.getInstanceStrong().generateSeed(9).length);
        System.out.println(SecureRandom.getInstance("SHA1PRNG").nextInt(1) + " " + SecureRandom.getInstance("DRBG").nextInt(1));
        System.out.println(RandomGeneratorFactory.of("L64X128MixRandom").create(7).nextLong());

        Logger logger = Logger.getLogger("providers", "Providers$Words");
        logger.setUseParentHandlers(false);
        logger.addHandler(new StreamHandler() {
            @Override
            public void publish(LogRecord record) {
                System.out.println(record.getSourceMethodName() + " " + record.getLevel().getLocalizedName() + " "
                        + new SimpleFormatter().formatMessage(record));
            }
        });
        logger.fine("unseen");
        logger.log(Level.WARNING, "hello", "log");
        System.getLogger("providers").log(System.Logger.Level.INFO, "through System.Logger");
        System.out.println(ServiceLoader.load(Runnable.class).findFirst());
    }
}
