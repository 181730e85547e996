// Dictionaries, changes of level, direct buffers, damage and abandoned streams.
import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class Compression {
    public static void main(String[] args) throws Exception {
        byte[] text = new byte[200_000];
        Random random = new Random(1);
        for (int i = 0; i < text.length; i++) text[i] = (byte) ('a' + random.nextInt(6));

        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater();
        try (OutputStream out = new DeflaterOutputStream(packed, deflater, 64)) {
            int[] levels = {0, 9, 1, 0, 6};
            for (int i = 0; i < levels.length; i++) {
                deflater.setLevel(levels[i]);
                out.write(text, i * 40_000, 40_000);
            }
        }
        byte[] unpacked = new InflaterInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
        System.out.println("levels " + Arrays.equals(text, unpacked) + " " + (packed.size() > 80_000 && packed.size() < 140_000));

        byte[] dictionary = Arrays.copyOf(text, 500);
        deflater = new Deflater();
        deflater.setDictionary(dictionary);
        deflater.setInput(ByteBuffer.allocateDirect(500).put(dictionary).flip());
        deflater.finish();
        ByteBuffer small = ByteBuffer.allocateDirect(100);
        deflater.deflate(small);
        Inflater inflater = new Inflater();
        inflater.setInput(small.flip());
        byte[] back = new byte[600];
        System.out.println(inflater.inflate(back) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
        try {
            inflater.setDictionary(new byte[3]);
        } catch (IllegalArgumentException e) {
            System.out.println("wrong dictionary");
        }
        inflater.setDictionary(dictionary);
        System.out.println(inflater.inflate(back) + " " + inflater.finished() + " " + inflater.getRemaining());

        inflater.reset();
        inflater.setInput(text);
        try {
            inflater.inflate(back);
        } catch (DataFormatException e) {
            System.out.println(e.getMessage());
        }

        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(0xff);
            sum.update(text, 3, 100_000);
            for (int length = 0; length < 300; length++) {
                sum.update(text, length, length % 19);
                sum.update(length * -77);
            }
            sum.update(ByteBuffer.allocateDirect(50).put(text, 0, 50).position(7));
            System.out.println(sum.getValue());
        }

        int opened = 0;
        while (opened < 3000) opened += new Inflater().needsInput() ? 1 : 0;
        System.out.println("abandoned " + opened);
    }
}
