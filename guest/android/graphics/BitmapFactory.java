package android.graphics;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Makes bitmaps of the size that decoding would give. It reads the header alone, so it misses damage after that. */
public class BitmapFactory {
    private static final int DEFAULT_STORAGE_BYTES = 16 * 1024;

    public static class Options {
        public Bitmap inBitmap;
        public boolean inMutable;
        public boolean inJustDecodeBounds;
        public int inSampleSize;
        public Bitmap.Config inPreferredConfig = Bitmap.Config.ARGB_8888;
        public boolean inPremultiplied = true;
        public boolean inDither;
        public int inDensity;
        public int inTargetDensity;
        public int inScreenDensity;
        public boolean inScaled = true;
        public boolean inPurgeable;
        public boolean inInputShareable;
        public boolean inPreferQualityOverSpeed;
        public byte[] inTempStorage;
        public int outWidth;
        public int outHeight;
        public String outMimeType;
        public Bitmap.Config outConfig;
    }

    public static Bitmap decodeByteArray(byte[] data, int offset, int length) {
        return decodeByteArray(data, offset, length, null);
    }

    public static Bitmap decodeByteArray(byte[] data, int offset, int length, Options options) {
        if (offset < 0 || length < 0 || length > data.length - offset) throw new ArrayIndexOutOfBoundsException();
        return decode(new ByteArrayInputStream(data, offset, length), options, null);
    }

    public static Bitmap decodeFile(String path) {
        return decodeFile(path, null);
    }

    public static Bitmap decodeFile(String path, Options options) {
        try (InputStream in = new FileInputStream(path)) {
            return decodeStream(in, null, options);
        } catch (IOException unreadable) {
            return null;
        }
    }

    public static Bitmap decodeStream(InputStream in) {
        return decodeStream(in, null, null);
    }

    /** No image here is a nine-patch, so none has padding. */
    public static Bitmap decodeStream(InputStream in, Rect padding, Options options) {
        if (in == null) return null;
        if (padding != null) padding.set(-1, -1, -1, -1);
        boolean hasStorage = options != null && options.inTempStorage != null && options.inTempStorage.length > 0;
        return decode(in, options, hasStorage ? options.inTempStorage : new byte[DEFAULT_STORAGE_BYTES]);
    }

    /** With {@code storage}, it reads the stream to its end, as a decoder would. */
    private static Bitmap decode(InputStream in, Options given, byte[] storage) {
        Options options = given == null ? new Options() : given;
        options.outWidth = options.outHeight = -1;
        options.outMimeType = null;
        options.outConfig = null;
        try {
            ImageHeader header = ImageHeader.read(in);
            if (header == null) return null;
            describe(header, options);
            if (options.inJustDecodeBounds) return null;
            while (storage != null && in.read(storage) >= 0) {}
        } catch (IOException cutShort) {
            return null;
        }
        Bitmap reused = options.inBitmap;
        if (reused == null) return new Bitmap(options.outWidth, options.outHeight, options.outConfig, options.inMutable);
        try {
            reused.reconfigure(options.outWidth, options.outHeight, options.outConfig);
        } catch (IllegalArgumentException | IllegalStateException unsuitable) {
            throw new IllegalArgumentException("Problem decoding into existing bitmap");
        }
        return reused;
    }

    private static void describe(ImageHeader header, Options options) {
        options.outMimeType = header.mimeType();
        options.outWidth = decodedLength(header.width(), header, options);
        options.outHeight = decodedLength(header.height(), header, options);
        // A config that cannot hold the picture is only a preference.
        Bitmap.Config wanted = options.inPreferredConfig;
        boolean isUnfit = wanted == null || wanted == Bitmap.Config.ALPHA_8 || wanted == Bitmap.Config.RGB_565 && !header.isOpaque();
        options.outConfig = isUnfit ? Bitmap.Config.ARGB_8888 : Bitmap.effective(wanted);
    }

    /** The sample size is rounded down to a power of two. A JPEG decoder rounds the result up, and the others down. */
    private static int decodedLength(int length, ImageHeader header, Options options) {
        int sampleSize = Integer.highestOneBit(Math.max(1, options.inSampleSize));
        int rounding = header.mimeType().equals(ImageHeader.JPEG) ? sampleSize - 1 : 0;
        int sampled = Math.max(1, (length + rounding) / sampleSize);
        boolean scales = options.inScaled && options.inDensity > 0 && options.inTargetDensity > 0;
        if (!scales || options.inJustDecodeBounds || options.inDensity == options.inScreenDensity) return sampled;
        return Math.max(1, Math.round(sampled * ((float) options.inTargetDensity / options.inDensity)));
    }
}
