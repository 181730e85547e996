import java.io.*;
import java.util.Random;
import org.apache.commons.compress.compressors.bzip2.*;

/** Commons Compress's bzip2, there and back. SIZE is the text's length in kilobytes. */
public class Main {
    static byte[] text(int length) {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        while (text.length() < length) text.append(Integer.toString(random.nextInt(1 + random.nextInt(40000)), 36)).append(' ');
        return text.toString().getBytes();
    }

    public static void main(String[] args) {
        Iterations.time(args, size -> {
            try {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                try (OutputStream out = new BZip2CompressorOutputStream(packed)) {
                    out.write(text(2048 * size));
                }
                byte[] unpacked = new BZip2CompressorInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
                return 31L * packed.size() + java.util.Arrays.hashCode(unpacked);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
