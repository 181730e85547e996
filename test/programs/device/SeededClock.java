// flags: --seed 1
/** Under a seed, reading the clock may end a time slice. The reading must still arrive. */
public class SeededClock {
    static volatile boolean wentBackwards;

    static void watch() {
        long last = System.nanoTime();
        for (int i = 0; i < 5000; i++) {
            long now = System.nanoTime();
            if (now < last) wentBackwards = true;
            last = now;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            for (int i = 0; i < 20_000; i++) new StringBuilder().append(i).toString().hashCode();
        });
        other.start();
        watch();
        other.join();
        System.out.println(wentBackwards);
    }
}
