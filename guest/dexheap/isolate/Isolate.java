package dexheap.isolate;

import dexheap.vm.Isolates;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/**
 * Runs code of this program with a heap, a collector and static fields of its own. An isolate ends as a program does:
 * when its task and all its threads that are no daemons have ended. It also ends when any of its threads throws, and
 * when its parent ends.
 */
public final class Isolate {
    private final String id;
    private final String name;
    /** Gets the exit, after any replies. */
    private final ReceivePort events;
    private Exit exit;
    private boolean isKilled;

    /** The settings of isolates to come. */
    public static final class Builder {
        private String name = "isolate";
        private long heapLimitBytes = Long.MAX_VALUE;
        private Consumer<? super Exit> exitListener;
        private Consumer<? super Exit> errorListener;

        Builder() {}

        /** Also the name of its first thread. */
        public Builder name(String name) {
            this.name = Objects.requireNonNull(name);
            return this;
        }

        /** By default the parent's limit, which is also the most that it can get. */
        public Builder heapLimit(long bytes) {
            if (bytes < 1 << 20) throw new IllegalArgumentException("An isolate needs 1 MB, not " + bytes + " bytes");
            heapLimitBytes = bytes;
            return this;
        }

        /** Is called however it ends, on a new thread of the parent, which keeps the parent alive until then. */
        public Builder onExit(Consumer<? super Exit> listener) {
            exitListener = Objects.requireNonNull(listener);
            return this;
        }

        /** Is called before that if it throws or runs out of memory. Without one, the stack trace is printed. */
        public Builder onError(Consumer<? super Exit> listener) {
            errorListener = Objects.requireNonNull(listener);
            return this;
        }

        /** Runs a copy of {@code task}, and so of all that it captures. */
        public Isolate spawn(Runnable task) {
            Isolate isolate = start(new Entry(Objects.requireNonNull(task), name, errorListener == null));
            if (exitListener != null || errorListener != null) isolate.listen(errorListener, exitListener);
            return isolate;
        }

        /** As {@link Isolate#run}. The listeners play no part. */
        public <R> R run(Callable<R> job) throws ExecutionException, InterruptedException {
            Objects.requireNonNull(job);
            ReceivePort events = new ReceivePort();
            Isolate isolate = start(new Entry(Reply.answering(job, events.sendPort()), name, false), events);
            try {
                Reply reply = isolate.awaitReply();
                // One that ends by itself leaves its thread to the next.
                isolate.join();
                return reply.get();
            } finally {
                isolate.dispose();
            }
        }

        /** A pool of at most {@code size} such isolates. The listeners play no part. */
        public IsolatePool pool(int size) {
            return new IsolatePool(size, new Builder().name(name).heapLimit(heapLimitBytes));
        }

        Isolate serve() {
            ReceivePort events = new ReceivePort();
            return start(new Entry(Reply.serving(events.sendPort()), name, false), events);
        }

        private Isolate start(Entry entry) {
            return start(entry, new ReceivePort());
        }

        private Isolate start(Entry entry, ReceivePort events) {
            try {
                return new Isolate(Isolates.spawn(entry, name, heapLimitBytes, events.sendPort()), name, events);
            } catch (RuntimeException | Error refusal) {
                events.close();
                throw refusal;
            }
        }
    }

    private Isolate(String id, String name, ReceivePort events) {
        this.id = id;
        this.name = name;
        this.events = events;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Runs a copy of {@code task}, and so of all that it captures. */
    public static Isolate spawn(Runnable task) {
        return builder().spawn(task);
    }

    /**
     * Runs a copy of {@code job} in a new isolate, and returns a copy of its result.
     *
     * @throws ExecutionException whose cause is a copy of what the job threw, or an {@link IsolateException}
     */
    public static <R> R run(Callable<R> job) throws ExecutionException, InterruptedException {
        return builder().run(job);
    }

    public String name() {
        return name;
    }

    /** Stops it wherever it is, with the isolates that it spawned. No {@code finally} block runs. */
    public void kill() {
        // Nothing pushes back on requests, so a loop of them must not reach the group.
        if (!isKilled) Isolates.kill(id);
        isKilled = true;
    }

    /** Waits until it has ended. */
    public Exit join() throws InterruptedException {
        while (exit == null) {
            // Another thread may take the exit first, and then closes the port.
            Object event = events.receiveUnlessClosed();
            if (event != null) noteExit(event);
        }
        return exit;
    }

    Reply awaitReply() throws InterruptedException {
        Object event = events.receive();
        return event instanceof Reply ? (Reply) event : new Reply(null, new IsolateException(noteExit(event)));
    }

    boolean hasEnded() {
        return exit != null;
    }

    void dispose() {
        kill();
        events.close();
    }

    private Exit noteExit(Object event) {
        exit = new Exit(name, (List<?>) event);
        events.close();
        return exit;
    }

    private void listen(Consumer<? super Exit> errorListener, Consumer<? super Exit> exitListener) {
        Thread listener = new Thread(() -> {
            try {
                if (join().error() != null && errorListener != null) errorListener.accept(exit);
                if (exitListener != null) exitListener.accept(exit);
            } catch (InterruptedException unwanted) {
                // Whoever interrupts this thread wants it gone.
            }
        }, name + " listener");
        listener.setDaemon(false);
        listener.start();
    }
}
