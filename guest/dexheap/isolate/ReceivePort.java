package dexheap.isolate;

import dexheap.vm.Isolates;
import java.util.concurrent.TimeUnit;

/** A mailbox of this isolate. Each sender's messages arrive in order. They take no heap until they are received. */
public final class ReceivePort implements AutoCloseable {
    private static final int DEFAULT_CAPACITY = 1024;

    private final SendPort sendPort;

    public ReceivePort() {
        this(DEFAULT_CAPACITY);
    }

    /** @param capacity how many unread messages each isolate may have here, before its {@code send} waits */
    public ReceivePort(int capacity) {
        if (capacity < 1) throw new IllegalArgumentException("A port's capacity must be at least 1, not " + capacity);
        sendPort = new SendPort(Isolates.ownId(), Isolates.open(), capacity);
    }

    /** The other end, which can itself be sent. */
    public SendPort sendPort() {
        return sendPort;
    }

    /**
     * Waits for the next message.
     *
     * @throws IllegalStateException if the port is closed, or is closed meanwhile
     */
    public <T> T receive() throws InterruptedException {
        return within(Double.POSITIVE_INFINITY);
    }

    /** As {@link #receive()}, but gives null if none comes in time. */
    public <T> T poll(long timeout, TimeUnit unit) throws InterruptedException {
        return within(unit.toNanos(timeout) / 1e6);
    }

    /** Drops the unread messages, and any that come later. */
    @Override
    public void close() {
        Isolates.close(sendPort.port);
    }

    Object receiveUnlessClosed() throws InterruptedException {
        int ticket = take(Double.POSITIVE_INFINITY);
        return ticket == Isolates.CLOSED ? null : open(ticket);
    }

    int take(double millis) throws InterruptedException {
        double deadline = SendPort.now() + millis;
        for (double left = millis; ; ) {
            if (Thread.interrupted()) throw new InterruptedException();
            int ticket = Isolates.take(sendPort.port, left);
            if (ticket != Isolates.NOTHING || left <= 0) return ticket;
            left = deadline - SendPort.now();
        }
    }

    static Object open(int ticket) {
        try {
            Object message = Isolates.unpack(ticket);
            return Isolates.isPlain(ticket) ? Plain.build((Object[]) message) : message;
        } finally {
            Isolates.discard(ticket);
        }
    }

    @SuppressWarnings("unchecked")
    private <T> T within(double millis) throws InterruptedException {
        int ticket = take(millis);
        if (ticket == Isolates.CLOSED) throw new IllegalStateException("The port is closed");
        return ticket == Isolates.NOTHING ? null : (T) open(ticket);
    }
}
