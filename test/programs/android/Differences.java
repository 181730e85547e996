// Where Android's class library differs from the JDK's: regular expressions, cipher names and provider names.
import java.security.*;
import java.util.*;
import java.util.regex.Pattern;
import javax.crypto.*;
import javax.crypto.spec.*;

public class Differences {
    static byte[] encrypt(Cipher cipher) throws Exception {
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new IvParameterSpec(new byte[16]));
        return cipher.doFinal(new byte[3]);
    }

    public static void main(String[] args) throws Exception {
        System.out.println("word " + "naïve".matches("\\w+"));
        System.out.println("digit " + "٣".matches("\\d"));
        System.out.println("space " + "\u2003".matches("\\s"));
        System.out.println("POSIX " + "É".matches("\\p{Upper}"));
        System.out.println("case " + "ÉÄ".matches("(?i)é[ä]"));
        System.out.println("flags " + Pattern.compile("\\w").flags());

        byte[] standard = encrypt(Cipher.getInstance("AES/CBC/PKCS5Padding"));
        System.out.println("PKCS7 " + Arrays.equals(standard, encrypt(Cipher.getInstance("AES/CBC/PKCS7Padding", "BC"))));
        System.out.println("GCM " + encrypt(Cipher.getInstance("AES/GCM/NoPadding")).length);
        System.out.println("RSA " + Cipher.getInstance("RSA/None/PKCS1Padding").getAlgorithm());
        System.out.println("digest " + MessageDigest.getInstance("SHA-256", "AndroidOpenSSL").digest().length);
    }
}
