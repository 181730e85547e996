package dexheap.isolate;

import dexheap.vm.Isolates;
import java.util.concurrent.TimeUnit;

/**
 * The address of a {@link ReceivePort}. A message is a deep copy, which keeps cycles, sharing and identity hashes. One
 * to a closed port or an ended isolate is dropped.
 */
public final class SendPort {
    private final String isolate;
    final double port;
    private final int capacity;

    SendPort(String isolate, double port, int capacity) {
        this.isolate = isolate;
        this.port = port;
        this.capacity = capacity;
    }

    /**
     * Waits while the mailbox is full. An interrupt does not end the wait, but stays set.
     *
     * @throws UnsendableException if the message reaches an object that cannot leave this isolate
     */
    public void send(Object message) {
        Object sent = prepare(message);
        boolean wasInterrupted = false;
        try {
            while (!Isolates.send(sent, this, Double.POSITIVE_INFINITY)) wasInterrupted |= Thread.interrupted();
        } finally {
            if (wasInterrupted) Thread.currentThread().interrupt();
        }
    }

    /** As {@link #send}, but sends nothing and answers false if the mailbox stays full for this long. */
    public boolean offer(Object message, long timeout, TimeUnit unit) throws InterruptedException {
        Object sent = prepare(message);
        double left = unit.toNanos(timeout) / 1e6;
        for (double deadline = now() + left; ; left = deadline - now()) {
            if (Thread.interrupted()) throw new InterruptedException();
            if (Isolates.send(sent, this, left)) return true;
            if (left <= 0) return false;
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SendPort that && port == that.port && isolate.equals(that.isolate);
    }

    @Override
    public int hashCode() {
        return 31 * isolate.hashCode() + Double.hashCode(port);
    }

    @Override
    public String toString() {
        return "SendPort to isolate " + isolate;
    }

    static double now() {
        return System.nanoTime() / 1e6;
    }

    private Object prepare(Object message) {
        return Isolates.isKin(this) ? message : Plain.flatten(message);
    }
}
