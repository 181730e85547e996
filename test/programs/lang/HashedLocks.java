// An object keeps its identity hash, and its lock excludes, however the two are combined.
public class HashedLocks {
    static final Object[] LOCKS = {new Object(), new int[1], "h\u00e9".repeat(2), HashedLocks.class};
    static final int[] HASHES = new int[LOCKS.length];
    static final int[] COUNTS = new int[LOCKS.length];

    static void check(boolean holds) {
        if (!holds) throw new AssertionError();
    }

    static void count(int index, int round) throws InterruptedException {
        Object lock = LOCKS[index];
        check(!Thread.holdsLock(lock));
        synchronized (lock) {
            int before = COUNTS[index];
            switch (round % 7) {
                case 0 -> Thread.yield();
                case 1 -> lock.notifyAll();
                case 2 -> check(System.identityHashCode(lock) == HASHES[index] && Thread.holdsLock(lock));
                case 3 -> {
                    synchronized (lock) {
                        check(Thread.holdsLock(lock));
                    }
                }
                case 4 -> {
                    if (index + 1 < LOCKS.length) count(index + 1, round / 7);
                }
                default -> {}
            }
            COUNTS[index] = before + 1;
            if (round % 1000 == 5) lock.wait(1);
            if (round == 6) System.gc();
        }
        check(System.identityHashCode(lock) == HASHES[index]);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < LOCKS.length; i++) HASHES[i] = System.identityHashCode(LOCKS[i]);
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                try {
                    for (int round = 0; round < 4000; round++) count(round % LOCKS.length, round);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(java.util.Arrays.toString(COUNTS) + " " + LOCKS[2].equals("h\u00e9h\u00e9"));
    }
}
