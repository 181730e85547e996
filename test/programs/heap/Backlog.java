// flags: -Xmx16m
import java.util.Map;
import java.util.WeakHashMap;

/** Garbage that only the reference daemons can release never causes OutOfMemoryError, unless they are stuck. */
public class Backlog {
    static final Object LOCK = new Object();
    static int finalized;

    static class Resource {
        final byte[] payload;

        Resource(int bytes) {
            payload = new byte[bytes];
        }

        @Override
        protected void finalize() {
            synchronized (LOCK) {
                finalized++;
            }
        }
    }

    static boolean fits(int count, int bytes) {
        try {
            for (int i = 0; i < count; i++) new Resource(bytes);
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        }
    }

    public static void main(String[] args) {
        System.out.println("large " + fits(20, 6 << 20));
        System.out.println("medium " + fits(20_000, 5000));
        System.out.println("small " + fits(600_000, 40));

        Map<Object, byte[]> cache = new WeakHashMap<>();
        for (int i = 0; i < 100; i++) cache.put(new Object(), new byte[1 << 20]);
        System.out.println("weak keys " + (cache.size() < 16));
        cache.clear();

        boolean fitted;
        synchronized (LOCK) {
            fitted = fits(20, 6 << 20);
        }
        System.out.println("with the finalizer blocked " + fitted);
        System.out.println("afterwards " + fits(20, 6 << 20));
    }
}
