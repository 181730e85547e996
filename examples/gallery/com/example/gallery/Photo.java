package com.example.gallery;

/** A 12-megapixel photo at four bytes a pixel. */
final class Photo {
    private static final int WIDTH = 4000;
    private static final int HEIGHT = 3000;
    private static final int OPAQUE = 0xff000000;

    private final int[] pixels = new int[WIDTH * HEIGHT];

    /** Paints a gradient in place of reading a JPEG. */
    static Photo decode(int index) {
        Photo photo = new Photo();
        int blue = index * 32 & 0xff;
        for (int y = 0; y < HEIGHT; y++) {
            int row = OPAQUE | (y * 256 / HEIGHT) << 16 | blue;
            for (int x = 0; x < WIDTH; x++) photo.pixels[y * WIDTH + x] = row | (x >> 4) << 8;
        }
        return photo;
    }

    long byteCount() {
        return (long) pixels.length * Integer.BYTES;
    }

    int meanBrightness() {
        long sum = 0;
        for (int pixel : pixels) sum += (pixel >> 16 & 0xff) + (pixel >> 8 & 0xff) + (pixel & 0xff);
        return (int) (sum / 3 / pixels.length);
    }
}
