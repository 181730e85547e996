package dexheap.isolate;

import dexheap.vm.Isolates;
import dexheap.vm.Raw;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/**
 * Runs jobs on a few isolates, which start as they are needed and keep their compiled code and static fields from job
 * to job. One that dies fails only its job, and is replaced. An idle pool does not keep the program alive.
 */
public final class IsolatePool implements AutoCloseable {
    private final int size;
    private final Isolate.Builder settings;
    /** The jobs wait here as copies, outside every heap. */
    private final ReceivePort jobs = new ReceivePort();
    /** Those of the waiting jobs, in the same order. It guards all the counts too. */
    private final ArrayDeque<CompletableFuture<?>> futures = new ArrayDeque<>();
    private final Object submitting = new Object();
    private int feeders;
    private int unfinished;
    private boolean isClosed;

    public IsolatePool(int size) {
        this(size, Isolate.builder());
    }

    IsolatePool(int size, Isolate.Builder settings) {
        if (size < 1) throw new IllegalArgumentException("A pool needs at least one isolate, not " + size);
        this.size = size;
        this.settings = settings;
    }

    /**
     * Copies {@code job} at once, unless too many are waiting. The future fails with a copy of what the job threw, or
     * with an {@link IsolateException}.
     */
    public <R> CompletableFuture<R> submit(Callable<R> job) {
        CompletableFuture<R> future = new CompletableFuture<>();
        synchronized (submitting) {
            if (isClosed) throw new RejectedExecutionException("The pool is closed");
            jobs.sendPort().send(Objects.requireNonNull(job));
            synchronized (futures) {
                futures.add(future);
                if (++unfinished > feeders && feeders < size) startFeeder();
                futures.notify();
            }
        }
        return future;
    }

    /** Waits for the jobs that have been submitted, and ends the isolates. */
    @Override
    public void close() throws InterruptedException {
        synchronized (submitting) {
            isClosed = true;
        }
        synchronized (futures) {
            futures.notifyAll();
            while (feeders > 0) futures.wait();
        }
        jobs.close();
    }

    private void startFeeder() {
        Thread thread = new Thread(new Feeder(), "isolate pool " + ++feeders);
        thread.setDaemon(true);
        thread.start();
    }

    /** Gives one isolate one job at a time. */
    private final class Feeder implements Runnable {
        private Isolate isolate;
        private SendPort port;

        @Override
        public void run() {
            try {
                while (feedOne()) {}
            } catch (InterruptedException unwanted) {
                // Whoever interrupts this thread wants it gone.
            } finally {
                if (isolate != null) isolate.dispose();
                synchronized (futures) {
                    feeders--;
                    futures.notifyAll();
                }
            }
        }

        private boolean feedOne() throws InterruptedException {
            CompletableFuture<Object> future;
            int ticket;
            synchronized (futures) {
                while (futures.isEmpty() && !isClosed) futures.wait();
                if (futures.isEmpty()) return false;
                future = Raw.cast(futures.remove());
                ticket = jobs.take(Double.POSITIVE_INFINITY);
            }
            Reply reply = replyTo(ticket, future);
            synchronized (futures) {
                unfinished--;
            }
            if (reply.thrown == null) future.complete(reply.result);
            else future.completeExceptionally(reply.thrown);
            return true;
        }

        private Reply replyTo(int ticket, CompletableFuture<?> future) {
            try {
                if (future.isCancelled()) return new Reply(null, null);
                if (isolate == null || isolate.hasEnded()) {
                    isolate = settings.serve();
                    Reply greeting = isolate.awaitReply();
                    if (greeting.thrown != null) return greeting;
                    port = (SendPort) greeting.result;
                }
                Isolates.forward(ticket, port);
                return isolate.awaitReply();
            } catch (Throwable failure) {
                // Such as a result that does not fit this heap.
                return new Reply(null, failure);
            } finally {
                Isolates.discard(ticket);
            }
        }
    }
}
