package android.content.pm;

/** The current signers. A history of rotated keys is not read. */
public final class SigningInfo {
    private final Signature[] signers;

    public SigningInfo(Signature[] signers) {
        this.signers = signers;
    }

    public boolean hasMultipleSigners() {
        return signers.length > 1;
    }

    public Signature[] getApkContentsSigners() {
        return signers;
    }

    public Signature[] getSigningCertificateHistory() {
        return hasMultipleSigners() ? null : signers;
    }
}
