/** Locks an object whose identity hash has been taken. SIZE is the number of times. */
public class Main {
    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        lock.hashCode();
        Iterations.time(args, size -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                synchronized (lock) {
                    sum++;
                }
            }
            return sum;
        });
    }
}
