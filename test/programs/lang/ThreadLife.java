// exit: 1
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** States, interrupts, permits and the order of events at the end of a program. */
public class ThreadLife {
    interface Blocking {
        void run() throws InterruptedException;
    }

    static final Object LOCK = new Object();

    static Thread blockedIn(Thread.State state, Blocking body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
                System.out.println("returned, interrupted " + Thread.interrupted());
            } catch (InterruptedException e) {
                System.out.println("threw, interrupted " + Thread.interrupted());
            }
        });
        System.out.println(thread.getState() + " " + thread.isAlive());
        thread.start();
        while (thread.getState() != state) Thread.onSpinWait();
        return thread;
    }

    static void interruptIn(Thread.State state, Blocking body) throws InterruptedException {
        Thread thread = blockedIn(state, body);
        thread.interrupt();
        thread.join();
        System.out.println(thread.getState() + " " + thread.getStackTrace().length + " " + thread.getThreadGroup());
    }

    static void waitOnLock() throws InterruptedException {
        synchronized (LOCK) {
            LOCK.wait();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main + " " + main.getThreadGroup().getParent().getName() + " " + main.getId());
        interruptIn(Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interruptIn(Thread.State.WAITING, ThreadLife::waitOnLock);
        interruptIn(Thread.State.WAITING, LockSupport::park);
        interruptIn(Thread.State.WAITING, new CountDownLatch(1)::await);

        Thread waiter = blockedIn(Thread.State.WAITING, ThreadLife::waitOnLock);
        boolean seen = false;
        for (StackTraceElement frame : Thread.getAllStackTraces().get(waiter)) {
            seen |= frame.getMethodName().equals("waitOnLock");
        }
        System.out.println("another thread's stack " + seen);
        synchronized (LOCK) {
            LOCK.notify();
            waiter.interrupt();
        }
        waiter.join();

        Thread entrant;
        synchronized (LOCK) {
            entrant = blockedIn(Thread.State.BLOCKED, () -> {
                synchronized (LOCK) {
                    System.out.println("holds " + Thread.holdsLock(LOCK));
                }
            });
            entrant.interrupt();
            Thread.sleep(2);
            System.out.println(entrant.getState());
        }
        entrant.join();

        LockSupport.unpark(main);
        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(0);
        long start = System.nanoTime();
        Thread.sleep(5);
        System.out.println("slept " + (System.nanoTime() - start >= 5_000_000));

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        main.setUncaughtExceptionHandler((thread, e) -> System.out.println("uncaught " + e.getMessage()));
        blockedIn(Thread.State.WAITING, main::join);
        throw new IllegalStateException("in main");
    }
}
