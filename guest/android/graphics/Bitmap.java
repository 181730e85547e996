package android.graphics;

import android.os.Build;
import libcore.util.NativeAllocationRegistry;

/**
 * A bitmap's size and memory. It has no picture: pixels can be written but not read. Before Android 8 they count
 * against the heap's limit, and from then on they are native.
 */
public final class Bitmap {
    public static final int DENSITY_NONE = 0;

    private static final long ANY_POINTER = 1;

    public enum Config {
        ALPHA_8(1),
        RGB_565(2),
        ARGB_4444(2),
        ARGB_8888(4),
        RGBA_F16(8),
        HARDWARE(4),
        RGBA_1010102(4);

        final int bytesPerPixel;

        Config(int bytesPerPixel) {
            this.bytesPerPixel = bytesPerPixel;
        }
    }

    private final int allocatedBytes;
    private final boolean isMutable;
    private int width;
    private int height;
    private Config config;
    private byte[] heapPixels;
    private Runnable freeNativePixels;
    private boolean isRecycled;

    Bitmap(int width, int height, Config config, boolean isMutable) {
        if (width <= 0 || height <= 0) throw new IllegalArgumentException("width and height must be > 0");
        this.width = width;
        this.height = height;
        this.config = effective(config);
        this.isMutable = isMutable;
        allocatedBytes = bytesOf(width, height, this.config);
        if (Build.VERSION.SDK_INT < Build.VERSION_CODES.O) {
            heapPixels = new byte[allocatedBytes];
        } else {
            freeNativePixels = NativeAllocationRegistry.createMalloced(null, ANY_POINTER, allocatedBytes)
                    .registerNativeAllocation(this, ANY_POINTER);
        }
    }

    public static Bitmap createBitmap(int width, int height, Config config) {
        if (config == Config.HARDWARE) {
            throw new IllegalArgumentException("can't create mutable bitmap with Config.HARDWARE");
        }
        return new Bitmap(width, height, config, true);
    }

    public static Bitmap createBitmap(int width, int height, Config config, boolean hasAlpha) {
        return createBitmap(width, height, config);
    }

    public static Bitmap createBitmap(int[] colors, int width, int height, Config config) {
        if ((long) width * height > colors.length) throw new ArrayIndexOutOfBoundsException();
        return new Bitmap(width, height, config, false);
    }

    public static Bitmap createBitmap(Bitmap source) {
        return createBitmap(source, 0, 0, source.width, source.height);
    }

    public static Bitmap createBitmap(Bitmap source, int x, int y, int width, int height) {
        if (x < 0 || y < 0 || (long) x + width > source.width || (long) y + height > source.height) {
            throw new IllegalArgumentException("the area must lie within the bitmap");
        }
        return source.isMutable ? source.derive(width, height) : createScaledBitmap(source, width, height, false);
    }

    public static Bitmap createScaledBitmap(Bitmap source, int width, int height, boolean filter) {
        return width == source.width && height == source.height && !source.isMutable ? source : source.derive(width, height);
    }

    public Bitmap copy(Config config, boolean isMutable) {
        checkNotRecycled("Can't copy a recycled bitmap");
        return new Bitmap(width, height, config, isMutable);
    }

    public void reconfigure(int width, int height, Config config) {
        checkNotRecycled("Can't call reconfigure() on a recycled bitmap");
        if (width <= 0 || height <= 0) throw new IllegalArgumentException("width and height must be > 0");
        if (!isMutable) throw new IllegalStateException("only mutable bitmaps may be reconfigured");
        if (bytesOf(width, height, effective(config)) > allocatedBytes) {
            throw new IllegalArgumentException("Bitmap not large enough to support new configuration");
        }
        this.width = width;
        this.height = height;
        this.config = effective(config);
    }

    public void recycle() {
        isRecycled = true;
        heapPixels = null;
        if (freeNativePixels != null) freeNativePixels.run();
    }

    public void eraseColor(int color) {
        checkWritable();
    }

    public void setPixel(int x, int y, int color) {
        checkWritable();
        if (x < 0 || y < 0 || x >= width || y >= height) throw new IllegalArgumentException("the pixel must lie within the bitmap");
    }

    public void prepareToDraw() {}

    public boolean isRecycled() {
        return isRecycled;
    }

    public boolean isMutable() {
        return isMutable;
    }

    public int getWidth() {
        return width;
    }

    public int getHeight() {
        return height;
    }

    public Config getConfig() {
        return config;
    }

    public int getRowBytes() {
        return width * config.bytesPerPixel;
    }

    public int getByteCount() {
        return isRecycled ? 0 : getRowBytes() * height;
    }

    public int getAllocationByteCount() {
        return isRecycled ? 0 : allocatedBytes;
    }

    /** From Android 4.4, ARGB_4444 means ARGB_8888. */
    static Config effective(Config config) {
        if (config == null) throw new NullPointerException("config must not be null");
        return config == Config.ARGB_4444 && Build.VERSION.SDK_INT >= Build.VERSION_CODES.KITKAT ? Config.ARGB_8888 : config;
    }

    private static int bytesOf(int width, int height, Config config) {
        long pixels = (long) width * height;
        if (pixels > Integer.MAX_VALUE / config.bytesPerPixel) throw new IllegalArgumentException("bitmap size exceeds 32 bits");
        return (int) pixels * config.bytesPerPixel;
    }

    private Bitmap derive(int width, int height) {
        if (isRecycled) throw new IllegalArgumentException("cannot use a recycled source in createBitmap");
        return new Bitmap(width, height, config, config != Config.HARDWARE);
    }

    private void checkWritable() {
        checkNotRecycled("Can't change a recycled bitmap");
        if (!isMutable) throw new IllegalStateException("cannot change an immutable bitmap");
    }

    private void checkNotRecycled(String message) {
        if (isRecycled) throw new IllegalStateException(message);
    }
}
