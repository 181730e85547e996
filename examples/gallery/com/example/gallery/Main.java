package com.example.gallery;

import java.util.ArrayList;
import java.util.List;

/** Stitches a panorama the simple way: it decodes every photo first. Exits with 1 if they do not fit. */
public final class Main {
    private static final int MEGABYTE = 1024 * 1024;

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        System.out.println("Heap limit: " + Runtime.getRuntime().maxMemory() / MEGABYTE + " MB");
        List<Photo> photos = new ArrayList<>();
        try {
            while (photos.size() < count) photos.add(Photo.decode(photos.size()));
        } catch (OutOfMemoryError error) {
            int decoded = photos.size();
            photos.clear();
            System.out.println("Photo " + (decoded + 1) + " of " + count + " did not fit:");
            error.printStackTrace(System.out);
            System.exit(1);
        }
        long bytes = 0;
        long brightness = 0;
        for (Photo photo : photos) {
            bytes += photo.byteCount();
            brightness += photo.meanBrightness();
        }
        System.out.println(
                "Holding " + count + " photos in " + bytes / MEGABYTE + " MB; mean brightness " + brightness / count);
    }
}
