package android.content.pm;

import java.util.Arrays;
import java.util.HexFormat;

/** A signer's certificate, in DER. */
public class Signature {
    private final byte[] mSignature;

    public Signature(byte[] signature) {
        mSignature = signature.clone();
    }

    public Signature(String hex) {
        mSignature = HexFormat.of().parseHex(hex);
    }

    public byte[] toByteArray() {
        return mSignature.clone();
    }

    public String toCharsString() {
        return HexFormat.of().formatHex(mSignature);
    }

    public char[] toChars() {
        return toCharsString().toCharArray();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Signature signature && Arrays.equals(mSignature, signature.mSignature);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(mSignature);
    }
}
