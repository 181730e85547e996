/** Handlers that are compiled, handlers that are not yet, and traces through inlined frames. */
public class HotExceptions {
    static final Object LOCK = new Object();
    static long cleanups;

    static int innermost(int i, int[] values, Object[] store) {
        if (i % 7 == 0) throw new IllegalStateException();
        if (i > 140_000 && i % 1001 == 0) store[0] = i;
        if (i > 150_000 && i % 1003 == 0) return new int[-i].length;
        return values[i % 11] / (i % 13);
    }

    static int locked(int i, int[] values, Object[] store) {
        synchronized (LOCK) {
            try {
                return innermost(i, values, store);
            } catch (ArithmeticException e) {
                return -1;
            } finally {
                cleanups++;
            }
        }
    }

    static double compare(double a, float b) {
        return (a < b ? 1 : 0) + (a >= b ? 2 : 0) + (!(a > b) ? 4 : 0) + (a != b ? 8 : 0) + (!(b <= 1f) ? 16 : 0);
    }

    public static void main(String[] args) {
        int[] values = {9, 8, 7, 6, 5, 4, 3, 2, 1, 100};
        Object[] store = new String[1];
        long sum = 0;
        for (int i = 0; i < 160_000; i++) {
            try {
                sum = sum * 3 + locked(i, i > 155_000 && i % 1009 == 0 ? null : values, store);
            } catch (IllegalStateException | ArrayIndexOutOfBoundsException e) {
                sum += e instanceof IllegalStateException ? e.getStackTrace()[0].getLineNumber() : 1;
            } catch (RuntimeException e) {
                StackTraceElement[] trace = e.getStackTrace();
                System.out.println(i + " " + e.getClass().getName() + " " + trace[0] + " " + trace[1] + " " + trace.length);
            }
            sum += (long) compare(i % 5 == 0 ? Double.NaN : i % 3, i % 4 == 0 ? Float.NaN : 1f);
        }
        System.out.println(sum + " " + cleanups + " " + Thread.holdsLock(LOCK));
    }
}
