import java.util.Random;

/** Keeps a share of the heap alive and replaces it piece by piece. Takes the percentage, then sizes of pieces in bytes. */
public class Fill {
    static final int PER_CHUNK = 64;

    public static void main(String[] args) {
        long liveBytes = Runtime.getRuntime().maxMemory() / 100 * Integer.parseInt(args[0]);
        Random random = new Random(1);
        for (int phase = 1; phase < args.length; phase++) churn(liveBytes, Integer.parseInt(args[phase]), random);
        System.out.println("done");
    }

    static void churn(long liveBytes, int pieceBytes, Random random) {
        int count = (int) (liveBytes / (pieceBytes + 4));
        byte[][][] chunks = new byte[count / PER_CHUNK + 1][PER_CHUNK][];
        for (int i = 0; i < 2 * count; i++) {
            int place = i < count ? i : random.nextInt(count);
            byte[] piece = chunks[place / PER_CHUNK][place % PER_CHUNK] = new byte[pieceBytes - 12];
            // A page that is never written is not resident.
            for (int at = 0; at < piece.length; at += 4096) piece[at] = 1;
        }
    }
}
