package android.graphics;

import dexheap.vm.Vm;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** What the start of an image file says of the picture. */
record ImageHeader(String mimeType, int width, int height, boolean isOpaque) {
    static final String JPEG = "image/jpeg";

    private static final int PNG_ALPHA_BIT = 4;
    private static final int WEBP_ALPHA_BIT = 0x10;
    private static final int WEBP_SIZE_MASK = 0x3fff;
    private static final int OLDEST_BMP_HEADER_BYTES = 12;

    /** Null if it is no image. Throws EOFException if the header is cut short. */
    static ImageHeader read(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        ImageHeader header =
                switch (text(in, 2)) {
                    case "\u00ff\u00d8" -> jpeg(in);
                    case "\u0089P" -> text(in, 6).equals("NG\r\n\u001a\n") ? png(in) : null;
                    case "GI" -> text(in, 4).startsWith("F8") ? new ImageHeader("image/gif", little(in, 2), little(in, 2), false) : null;
                    case "BM" -> bmp(in);
                    case "RI" -> text(in, 10).endsWith("WEBP") ? webp(in) : null;
                    case "\0\0" -> refuseIfIsoMedia(in);
                    default -> null;
                };
        return header != null && header.width > 0 && header.height > 0 ? header : null;
    }

    private static ImageHeader jpeg(DataInputStream in) throws IOException {
        for (; ; ) {
            while (in.readUnsignedByte() != 0xff) {}
            int marker;
            while ((marker = in.readUnsignedByte()) == 0xff) {}
            boolean hasNoLength = marker <= 1 || marker >= 0xd0 && marker <= 0xd9;
            if (hasNoLength) continue;
            int length = in.readUnsignedShort();
            boolean startsFrame = marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
            if (startsFrame) break;
            in.skipNBytes(length - 2);
        }
        in.skipNBytes(1);
        int height = in.readUnsignedShort();
        return new ImageHeader(JPEG, in.readUnsignedShort(), height, true);
    }

    private static ImageHeader png(DataInputStream in) throws IOException {
        if (!text(in, 8).endsWith("IHDR")) return null;
        int width = in.readInt();
        int height = in.readInt();
        boolean isOpaque = (in.readUnsignedShort() & PNG_ALPHA_BIT) == 0;
        in.skipNBytes(7);
        while (isOpaque) {
            long length = Integer.toUnsignedLong(in.readInt());
            String type = text(in, 4);
            if (type.equals("IDAT")) break;
            isOpaque = !type.equals("tRNS");
            in.skipNBytes(length + 4);
        }
        return new ImageHeader("image/png", width, height, isOpaque);
    }

    private static ImageHeader bmp(DataInputStream in) throws IOException {
        in.skipNBytes(12);
        int sizeBytes = little(in, 4) == OLDEST_BMP_HEADER_BYTES ? 2 : 4;
        int width = little(in, sizeBytes);
        // A negative height means that the rows run from the top.
        int height = Math.abs(little(in, sizeBytes));
        int planes = little(in, 2);
        return planes == 1 ? new ImageHeader("image/bmp", width, height, little(in, 2) < 32) : null;
    }

    private static ImageHeader webp(DataInputStream in) throws IOException {
        String kind = text(in, 8).substring(0, 4);
        if (kind.equals("VP8X")) {
            boolean isOpaque = (little(in, 4) & WEBP_ALPHA_BIT) == 0;
            return new ImageHeader("image/webp", little(in, 3) + 1, little(in, 3) + 1, isOpaque);
        }
        if (kind.equals("VP8L")) {
            in.skipNBytes(1);
            int bits = little(in, 4);
            return new ImageHeader("image/webp", (bits & WEBP_SIZE_MASK) + 1, (bits >> 14 & WEBP_SIZE_MASK) + 1, (bits >> 28 & 1) == 0);
        }
        if (!kind.equals("VP8 ")) return null;
        in.skipNBytes(6);
        return new ImageHeader("image/webp", little(in, 2) & WEBP_SIZE_MASK, little(in, 2) & WEBP_SIZE_MASK, true);
    }

    /** Android decodes these, so calling them no image would be a wrong answer. */
    private static ImageHeader refuseIfIsoMedia(DataInputStream in) throws IOException {
        String start = text(in, 10);
        if (start.matches("(?s)..ftyp(hei.|hev.|mif1|msf1|avi.)")) Vm.unsupported("HEIF and AVIF images");
        if (start.startsWith("\1\0")) Vm.unsupported("ICO images");
        return null;
    }

    private static String text(DataInputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    private static int little(DataInputStream in, int length) throws IOException {
        int value = 0;
        for (int i = 0; i < length; i++) value |= in.readUnsignedByte() << 8 * i;
        return value;
    }
}
