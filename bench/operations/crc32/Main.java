import java.util.Random;
import java.util.zip.CRC32;

/** Takes the CRC-32 of 4 KB. SIZE is the number of times. */
public class Main {
    public static void main(String[] args) throws Exception {
        byte[] bytes = new byte[4096];
        Random random = new Random(1);
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) random.nextInt(1 + random.nextInt(20));
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                CRC32 crc = new CRC32();
                crc.update(bytes);
                sum += crc.getValue();
            }
            return sum;
        });
    }
}
