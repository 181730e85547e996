package com.sun.crypto.provider;

import dexheap.build.Alias;
import dexheap.build.Patch;
import dexheap.build.Replace;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;

@Patch(GaloisCounterMode.class)
final class GaloisCounterModePatch {
    private static final int FULL_TAG_BITS = 128;

    @Alias private GaloisCounterMode.GCMEngine engine;
    @Alias private boolean initialized;
    @Alias SecureRandom random;
    @Alias byte[] iv;

    @Alias
    private static native byte[] createIv(SecureRandom random);

    @Alias
    native void init(int mode, Key key, GCMParameterSpec parameters);

    /** Android also takes a bare IV, and then uses the longest tag. */
    @Replace
    protected void engineInit(int mode, Key key, AlgorithmParameterSpec given, SecureRandom source)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        GCMParameterSpec parameters = given instanceof GCMParameterSpec complete ? complete
                : given instanceof IvParameterSpec bare ? new GCMParameterSpec(FULL_TAG_BITS, bare.getIV())
                : given == null ? new GCMParameterSpec(FULL_TAG_BITS, createIv(source)) : null;
        if (parameters == null || parameters.getIV().length == 0) {
            throw new InvalidAlgorithmParameterException("GCM needs a GCMParameterSpec or an IvParameterSpec with an IV");
        }
        iv = parameters.getIV();
        random = source;
        engine = null;
        init(mode, key, parameters);
        initialized = true;
    }
}
