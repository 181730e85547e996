import java.util.Random;
import java.util.zip.Deflater;

/** Deflates 4 KB. SIZE is the number of times. */
public class Main {
    public static void main(String[] args) throws Exception {
        byte[] bytes = new byte[4096];
        Random random = new Random(1);
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) random.nextInt(1 + random.nextInt(20));
        Deflater deflater = new Deflater();
        byte[] packed = new byte[2 * bytes.length];
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                deflater.reset();
                deflater.setInput(bytes);
                deflater.finish();
                sum += deflater.deflate(packed);
            }
            return sum;
        });
    }
}
